#include "harness/inputs/hard_places.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "harness/inputs/landmarks.hpp"
#include "harness/inputs/random.hpp"

// No function of the C library that rounds is called here, so that the inputs are the same on every machine.
namespace ulpgate::harness {
namespace {

using HardPlace = std::array<double, 2>;  // the arguments, before they are rounded to their types

double with_either_sign(double size, Random& random) { return random.coin() ? size : -size; }

// Each number of bits up to `most_bits` is as likely.
double whole_number_within(int most_bits, Random& random) {
  const std::int64_t least = std::int64_t{1} << random.between(0, std::max(most_bits - 1, 0));
  return static_cast<double>(random.between(least, 2 * least - 1));
}

double repeated_product(double factor, std::int64_t count) {
  double product = 1;
  for (std::int64_t i = 0; i < count; ++i) product *= factor;
  return product;
}

// The natural logarithm of a number that is anywhere in the format's range, or a little outside it.
double logarithm_in_range(Format format, Random& random) {
  const double reach = (format.emax() + format.precision + 2) * std::numbers::ln2;
  return with_either_sign(reach * random.fraction(), random);
}

// The zeros and poles of tanpi, and where it is 1 or -1. Their signs depend on the parity of a large integer.
HardPlace multiple_of_a_quarter(Format format, Random& random) {
  return {with_either_sign(whole_number_within(format.precision + 3, random) / 4, random)};
}

// Where the angle is a simple fraction of a turn. Libraries change their method there.
HardPlace sine_of_a_simple_angle(Format /*format*/, Random& random) {
  const std::array sines{0.5, std::numbers::sqrt2 / 2, std::numbers::sqrt3 / 2, 1.0};
  return {with_either_sign(sines.at(random.between(0, 3)), random)};
}

HardPlace tangent_of_a_simple_angle(Format /*format*/, Random& random) {
  const std::array tangents{std::numbers::sqrt2 - 1, std::numbers::inv_sqrt3, 1.0, std::numbers::sqrt3,
                            std::numbers::sqrt2 + 1};
  return {with_either_sign(tangents.at(random.between(0, 4)), random)};
}

// A power less one is exact there, or a tie, until the one no longer shows.
HardPlace whole_exponent(Format format, Random& random) {
  const int reach = random.coin() ? format.precision + 2 : format.emax() + 1;
  return {static_cast<double>(random.between(-format.precision - 2, reach))};
}

// The logarithm of one more than this is a whole number.
template <int base>
HardPlace one_under_a_power(Format format, Random& random) {
  const int most_factors = base == 2 ? format.precision + 2 : format.precision / 3 + 1;
  const double power = repeated_product(base, random.between(1, most_factors));
  return {(random.coin() ? power : 1 / power) - 1};
}

// A huge exponent magnifies the error of the logarithm of a base near 1.
HardPlace huge_power_near_one(Format format, Random& random) {
  const double distance = with_either_sign(
      scaled(whole_number_within(format.precision - 2, random), 1 - format.precision), random);
  return {1 + distance, logarithm_in_range(format, random) / distance};
}

// x and n, such that (1 + x)^n is in range. Rounding 1 + x, or squaring it again and again, costs n ulp.
HardPlace rate_and_periods(Format format, Random& random) {
  const double n = with_either_sign(whole_number_within(31, random), random);
  const double rate =
      scaled(logarithm_in_range(format, random) / n, static_cast<int>(random.between(-12, 0)));
  return {rate > -1 ? rate : -random.fraction(), n};
}

HardPlace whole_power_near_one(Format format, Random& random) {
  const auto [rate, n] = rate_and_periods(format, random);
  return {with_either_sign(1 + rate, random), n};
}

// Half are perfect powers. The others are of any size, where pow(x, 1.0 / n) magnifies the rounding of 1 / n.
HardPlace radicand_and_degree(Format format, Random& random) {
  const auto binade = static_cast<int>(random.between(format.emin() - format.precision + 1, format.emax()));
  if (random.coin()) {
    return {with_either_sign(scaled(1 + random.fraction(), binade), random),
            with_either_sign(whole_number_within(random.coin() ? 4 : 31, random), random)};
  }
  const auto degree = static_cast<int>(random.between(2, 12));
  const double power = repeated_product(whole_number_within(format.precision / degree, random), degree);
  return {with_either_sign(scaled(power, binade / degree * degree), random),
          with_either_sign(degree, random)};
}

using DrawHardPlace = HardPlace (*)(Format, Random&);

DrawHardPlace hard_places_of(std::string_view function) {
  static const std::map<std::string_view, DrawHardPlace> table{
      {"tanpi", multiple_of_a_quarter},   {"asinpi", sine_of_a_simple_angle},
      {"acospi", sine_of_a_simple_angle}, {"atanpi", tangent_of_a_simple_angle},
      {"exp2m1", whole_exponent},         {"exp10m1", whole_exponent},
      {"log2p1", one_under_a_power<2>},   {"log10p1", one_under_a_power<10>},
      {"powr", huge_power_near_one},      {"pown", whole_power_near_one},
      {"rootn", radicand_and_degree},     {"compoundn", rate_and_periods},
  };
  const auto found = table.find(function);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace

// Half are at a hard place, and the others from one step to many away from one.
std::vector<Point> inputs_at_hard_places(const Case& subject, Effort effort, std::uint64_t seed) {
  const DrawHardPlace draw = subject.function == nullptr ? nullptr : hard_places_of(subject.function->name);
  if (draw == nullptr) return {};
  const Signature& signature = subject.signature;
  const Format format = format_of(signature.arguments[0]);
  Random random(seed, subject.inputs_id + "/hard_places", Purpose::samples);
  std::vector<Point> points;
  for (int i = 0; i < (effort == Effort::quick ? 1 << 11 : 1 << 16); ++i) {
    const HardPlace place = draw(format, random);
    Point point{};
    for (int argument = 0; argument < signature.arity; ++argument) {
      point[argument] = is_integer(signature.arguments[argument])
                            ? static_cast<std::uint32_t>(static_cast<std::int32_t>(place.at(argument)))
                            : round_to(format, place.at(argument));
    }
    const double steps = with_either_sign(whole_number_within(format.precision / 2, random), random);
    points.push_back(i % 2 == 0 ? point : stepped(signature, point, static_cast<std::int64_t>(steps)));
  }
  return points;
}

}  // namespace ulpgate::harness
