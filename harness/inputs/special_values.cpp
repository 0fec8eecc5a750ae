#include "harness/inputs/special_values.hpp"

#include <limits>
#include <set>

#include "numbers/exact.hpp"
#include "screens/poison.hpp"

namespace ulpgate::harness {
namespace {

std::set<Bits> special_reals(Type type) {
  const Format format = format_of(type);
  const Bits one = round_to(format, 1.0);
  const Bits half = round_to(format, 0.5);
  // From the first of these every value is an integer, and from the second an even one.
  const Bits no_fractions = round_to(format, power_of_two(format.precision - 1));
  const Bits no_odds = round_to(format, power_of_two(format.precision));
  std::set<Bits> values;
  for (const Bits size : {Bits{0},
                          Bits{1},
                          format.min_normal() - 1,
                          format.min_normal(),
                          half - 1,
                          half,
                          one - 1,
                          one,
                          one + 1,
                          round_to(format, 1.5),
                          round_to(format, 2.0),
                          round_to(format, 2.5),
                          round_to(format, 3.0),
                          no_fractions - 1,
                          no_fractions,
                          no_fractions + 1,
                          no_odds - 1,
                          no_odds,
                          format.max_finite(),
                          format.infinity(),
                          format.quiet_nan(),
                          format.sign_bit() - 1,
                          format.infinity() + 1,
                          guard_value(type)}) {
    values.insert({size, size | format.sign_bit()});
  }
  return values;
}

// All of those, crossed over four arguments, would be five million inputs.
std::set<Bits> few_special_reals(Type type) {
  const Format format = format_of(type);
  const Bits minus = format.sign_bit();
  return {0,
          minus,
          1,
          minus | format.min_normal(),
          round_to(format, 1.0),
          round_to(format, -3.0),
          format.max_finite(),
          format.infinity(),
          minus | format.infinity(),
          format.quiet_nan(),
          format.infinity() + 1};
}

// An integer argument here is an exponent for a value of `format`.
std::set<Bits> special_exponents(Format format) {
  const int span = format.emax() - format.emin() + format.precision;
  std::set<Bits> values{static_cast<std::uint32_t>(std::numeric_limits<std::int32_t>::min())};
  for (const int size : {0, 1, 2, format.precision, format.emax() - 1, format.emax(), format.emax() + 1,
                         format.precision - format.emin() - 1, format.precision - format.emin(), span - 1,
                         span, span + 1, 1 << 16, std::numeric_limits<std::int32_t>::max()}) {
    values.insert({static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(-size)});
  }
  return values;
}

}  // namespace

std::vector<Point> special_points(const Signature& signature) {
  std::vector<Point> points(1);
  for (int argument = 0; argument < signature.arity; ++argument) {
    const Type type = signature.arguments[argument];
    const std::set<Bits> values = is_integer(type)       ? special_exponents(format_of(signature.result))
                                  : signature.arity == 4 ? few_special_reals(type)
                                                         : special_reals(type);
    std::vector<Point> crossed;
    crossed.reserve(points.size() * values.size());
    for (Point point : points) {
      for (const Bits value : values) {
        point[argument] = value;
        crossed.push_back(point);
      }
    }
    points = std::move(crossed);
  }
  return points;
}

}  // namespace ulpgate::harness
