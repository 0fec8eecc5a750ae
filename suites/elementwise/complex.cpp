// The cases of complex numbers, and their inputs.
#include "harness/procedures/complex.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

using harness::Effort;

// Crossed over four parts, the usual special values would be five million inputs.
std::vector<Point> crossed_specials(Format format, Effort effort) {
  std::vector<Bits> sizes{0, 1, round_to(format, 1.0), format.max_finite(), format.infinity()};
  if (effort == Effort::full)
    sizes.insert(sizes.end(), {format.min_normal(), round_to(format, 1.5), format.infinity() + 1});
  std::vector<Bits> values{format.quiet_nan()};
  for (const Bits size : sizes) values.insert(values.end(), {size, size | format.sign_bit()});
  std::vector<Point> points;
  const std::size_t n = values.size();
  points.reserve(n * n * n * n);
  for (std::size_t i = 0; i < n * n * n * n; ++i) {
    points.push_back({values[i % n], values[i / n % n], values[i / n / n % n], values[i / n / n / n]});
  }
  return points;
}

std::vector<Point> complex_inputs(const harness::Case& subject, Effort effort, std::uint64_t seed) {
  const Format format = format_of(subject.signature.result);
  const bool unary = subject.signature.arity == 2;
  std::vector<Point> points =
      unary ? harness::special_points(subject.signature) : crossed_specials(format, effort);
  const std::vector<Point> exponents =
      harness::every_exponent(subject, {seed, subject.inputs_id, harness::Purpose::exponents});
  const std::size_t stride = effort == Effort::full ? 1 : 1 + exponents.size() / 1000;
  for (std::size_t i = 0; i < exponents.size(); i += stride) points.push_back(exponents[i]);

  harness::Random random(seed, subject.inputs_id, harness::Purpose::samples);
  for (int i = 0; i < (effort == Effort::quick ? 2000 : 100'000); ++i) {
    Point point = harness::sample(subject, static_cast<harness::Spread>(i % harness::spread_count), random);
    if (i % 9 == 0) {  // on the unit circle, where the logarithm's real part cancels
      const double real = 2 * random.fraction() - 1;
      point[0] = round_to(format, real);
      point[1] = round_to(format, std::sqrt(1 - real * real));
    }
    if (i % 9 == 1 && !unary) {  // a part of the product, or of the quotient, cancels
      point[2] = point[1] ^ (random.bits() & 3);
      point[3] = point[0] ^ (random.coin() ? format.sign_bit() : 0);
    }
    points.push_back(point);
  }
  if (subject.input_edition < 2) return points;
  harness::Random pairs(seed, subject.inputs_id, harness::Purpose::pairs);
  for (int i = 0; i < (effort == Effort::quick ? 200 : 10'000); ++i)
    points.push_back(harness::sample_nearly_equal(subject, pairs));
  return points;
}

}  // namespace

void add_complex(std::vector<harness::Case>& cases) {
  static constexpr references::Function no_conventions{"complex", 0, nullptr};
  // These have the zeros of the real function of the same name.
  const auto conventions_of = [](std::string_view operation) {
    const bool has_zeros = operation == "log" || operation == "sin" || operation == "cos";
    return has_zeros ? &references::function_named(operation) : &no_conventions;
  };
  const auto add = [&](std::string_view library, std::initializer_list<std::string_view> operations) {
    for (const std::string_view operation : operations) {
      const references::ComplexFunction& function = references::complex_function_named(operation);
      for (std::size_t i = 0; i < references::complex_type_names.size(); ++i) {
        cases.push_back({.id = fmt::format("elementwise/{}/{}/{}", library, operation,
                                           references::complex_type_names.at(i)),
                         .function = conventions_of(operation),
                         .signature = function.signature(references::complex_part_types.at(i)),
                         .sampler = complex_inputs,
                         .procedure = std::make_shared<harness::Complex>(function),
                         .whole_packets = library == "eigen"});
      }
    }
  };
  add("libm", {"add", "sub", "mul", "div", "abs", "sqrt", "exp", "log", "sin", "cos", "tanh"});
  add("eigen", {"add", "sub", "mul", "div"});
}

}  // namespace ulpgate::suites
