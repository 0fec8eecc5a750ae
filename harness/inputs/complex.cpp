#include "harness/inputs/complex.hpp"

#include <cmath>
#include <numbers>

#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"

namespace ulpgate::harness {
namespace {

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

// Every pair of these sizes, with all four pairs of signs. A zero's sign picks the side of a cut.
std::vector<Point> in_every_quadrant(Format format, const std::vector<Bits>& sizes) {
  std::vector<Point> points;
  for (const Bits real : sizes) {
    for (const Bits imaginary : sizes) {
      for (const Bits sign : {Bits{0}, format.sign_bit()})
        points.insert(points.end(), {{real | sign, imaginary}, {real | sign, imaginary | format.sign_bit()}});
    }
  }
  return points;
}

double log_of_largest(Format format) { return (format.emax() + 1) * std::numbers::ln2; }

double in_binade(std::int64_t exponent, Random& random) {
  return scaled(1 + random.fraction(), static_cast<int>(exponent));
}

double with_random_sign(double size, Random& random) { return random.coin() ? size : -size; }

// From one step to half its size away.
double a_little_off(double value, Format format, Random& random) {
  const double share = in_binade(-random.between(2, format.precision + 1), random);
  return value + value * with_random_sign(share, random);
}

// The size of one part. The cuts lie on the axes and end at 0, 1 and i. So a zero or a tiny part puts the
// number on or beside a cut, and the other part says where.
double size_of_hard_part(Format format, Random& random) {
  const int lowest = format.emin() - format.precision + 1;
  switch (random.between(0, 9)) {
    case 0:
      return 0;
    case 1:
      return random.coin() ? 1 : a_little_off(1, format, random);
    case 2:
      return in_binade(random.between(lowest, format.emax()), random);
    case 3:
      return in_binade(random.between(-format.precision - 4, format.precision + 4), random);
    case 4: {
      // Where the part or its square is lost beside 1, or swamps it; and where either leaves the range.
      const std::array edges{-format.precision, format.precision, format.emin(), lowest, format.emax()};
      const int edge = edges.at(random.between(0, edges.size() - 1));
      const int exponent = random.coin() ? edge : edge / 2;
      return in_binade(std::clamp<std::int64_t>(exponent + random.between(-2, 2), lowest, format.emax()),
                       random);
    }
    case 5: {
      // Where exp(2x) or exp(x) overflows, and up to where a tiny sine brings the product back in range.
      if (random.between(0, 2) == 0) return log_of_largest(format) * (1 + 1.25 * random.fraction());
      const double edge = log_of_largest(format) / (random.coin() ? 1 : 2);
      return edge + 3 * random.fraction() - 1;
    }
    case 6: {  // the zeros and poles of the circular functions
      const double multiple = static_cast<double>(random.between(1, 64)) * std::numbers::pi / 2;
      return random.coin() ? multiple : a_little_off(multiple, format, random);
    }
    case 7:
      return in_binade(random.between(-12, 12), random);
    default:
      return 3 * random.fraction();
  }
}

// A finite number.
Point hard_complex_number(Format format, Random& random) {
  double real = size_of_hard_part(format, random);
  double imaginary = size_of_hard_part(format, random);
  const std::int64_t shape = random.between(0, 9);
  if (shape == 0) imaginary = a_little_off(real, format, random);  // x^2 - y^2 cancels
  if (shape == 1) {                                                // 1 - x^2 - y^2 cancels
    real = random.fraction();
    imaginary = std::sqrt(1 - real * real);
  }
  const auto encoded = [&](double size) {
    return std::min(round_to(format, size), format.max_finite()) | (random.coin() ? format.sign_bit() : 0);
  };
  return {encoded(real), encoded(imaginary)};
}

}  // namespace

std::vector<Point> complex_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Format format = format_of(subject.signature.result);
  const bool unary = subject.signature.arity == 2;
  std::vector<Point> points = unary ? special_points(subject.signature) : crossed_specials(format, effort);
  const std::vector<Point> exponents = every_exponent(subject, {seed, subject.inputs_id, Purpose::exponents});
  const std::size_t stride = effort == Effort::full ? 1 : 1 + exponents.size() / 1000;
  for (std::size_t i = 0; i < exponents.size(); i += stride) points.push_back(exponents[i]);

  Random random(seed, subject.inputs_id, Purpose::samples);
  for (int i = 0; i < (effort == Effort::quick ? 2000 : 100'000); ++i) {
    Point point = sample(subject, static_cast<Spread>(i % spread_count), random);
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
  Random pairs(seed, subject.inputs_id, Purpose::pairs);
  for (int i = 0; i < (effort == Effort::quick ? 200 : 10'000); ++i)
    points.push_back(sample_nearly_equal(subject, pairs));
  return points;
}

std::vector<Point> aimed_complex_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Format format = format_of(subject.signature.result);
  const Bits one = round_to(format, 1.0);
  std::vector<Point> points =
      in_every_quadrant(format, {0, 1, round_to(format, 0.5), one - 1, one, one + 1, round_to(format, 2.0),
                                 format.max_finite(), format.infinity(), format.quiet_nan()});
  // A library's asinh(-67108050 + i) was reported to be -inf, since z + sqrt(z^2 + 1) cancels there.
  std::ranges::copy(in_every_quadrant(format, {one, round_to(format, 67108050.0)}),
                    std::back_inserter(points));
  if (effort == Effort::full)
    std::ranges::copy(complex_inputs(subject, effort, seed), std::back_inserter(points));
  // The samples above have the other stream.
  Random random(seed, subject.inputs_id, Purpose::lines);
  for (int i = 0; i < (effort == Effort::quick ? 1600 : 100'000); ++i)
    points.push_back(hard_complex_number(format, random));
  return points;
}

std::vector<Point> complex_power_inputs(const Case& subject, Effort effort, std::uint64_t seed) {
  const Format format = format_of(subject.signature.result);
  constexpr std::array<std::array<double, 2>, 7> usual_exponents{
      {{0, 0}, {1, 0}, {2, 0}, {-1, 0}, {0.5, 0}, {0, 1}, {0.25, -0.5}}};
  std::vector<Point> points;
  const auto add = [&](Point z, std::array<double, 2> w) {
    // C does not say what such a power of zero is.
    if (format.is_zero(z[0]) && format.is_zero(z[1]) && w[0] <= 0) return;
    points.push_back({z[0], z[1], round_to(format, w[0]), round_to(format, w[1])});
  };
  for (const Point& z : in_every_quadrant(format, {0, 1, round_to(format, 1.0), format.max_finite()})) {
    for (const std::array<double, 2>& w : usual_exponents) add(z, w);
  }
  Random random(seed, subject.inputs_id, Purpose::samples);
  for (int i = 0; i < (effort == Effort::quick ? 1600 : 100'000); ++i) {
    Point z = hard_complex_number(format, random);
    if (i % 4 == 0) {
      add(z, usual_exponents.at(random.between(0, usual_exponents.size() - 1)));
      continue;
    }
    // No less than |log z|, and found without the library under test.
    const Bits larger_part = std::max(format.unsigned_part(z[0]), format.unsigned_part(z[1]));
    double size_of_log = std::abs(exactly(decode(format, larger_part)).exponent) * std::numbers::ln2 + 4;
    if (i % 16 == 1) {  // beside 1, where a large exponent shows what the logarithm has lost
      size_of_log = in_binade(-random.between(7, format.precision), random);
      z[0] = round_to(format, 1 + size_of_log * (random.fraction() - 0.5));
      z[1] = round_to(format, size_of_log * (random.fraction() - 0.5));
    }
    const double reach = (random.coin() ? 1.25 * log_of_largest(format) : 4) / size_of_log;
    const double real = reach * (2 * random.fraction() - 1);
    add(z, {real, i % 4 == 2 ? 0 : reach * (2 * random.fraction() - 1)});
  }
  return points;
}

}  // namespace ulpgate::harness
