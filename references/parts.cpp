#include "references/parts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ulpgate::references {
namespace {

constexpr double least_int = std::numeric_limits<std::int32_t>::min();
constexpr double largest_int = std::numeric_limits<std::int32_t>::max();
constexpr double end_of_long = 0x1p63;

bool is_whole_number(double value) { return is_finite(value) && value == std::floor(value); }

// Past the range of a long this is the nearer end of that range, and at NaN it is 0, as for `to_i64`.
Truth rounded_to_long(double x, int (*round)(mpfr_ptr, mpfr_srcptr)) {
  if (is_nan(x)) return exactly(0);
  Big value(53, std::clamp(x, -end_of_long, end_of_long));
  round(value, value);
  return exactly(mpfr_get_d(value, MPFR_RNDN) + 0.0);
}

}  // namespace

Truth frexp_fraction(double x) {
  const Exact parts = exactly(x);
  return is_ordinary(parts) ? Exact{parts.head, 0, -1} : parts;
}

Truth modf_fraction(double x) {
  if (is_nan(x)) return exactly(x);
  const double size = is_finite(x) ? magnitude(x) - std::floor(magnitude(x)) : 0;
  return exactly(is_negative(x) ? -size : size);
}

Truth frexp_exponent(double x) {
  const Exact parts = exactly(x);
  return exactly(is_ordinary(parts) ? parts.exponent + 1 : 0);
}

bool frexp_exponent_accepts(const Question& question, double got) {
  return !is_finite(question.arguments[0]) && is_whole_number(got);
}

Truth ilogb(double x) {
  if (x == 0 || is_nan(x)) return exactly(least_int);
  return exactly(is_finite(x) ? exactly(x).exponent : largest_int);
}

// FP_ILOGB0 is INT_MIN or -INT_MAX, and FP_ILOGBNAN is INT_MIN or INT_MAX.
bool ilogb_accepts(const Question& question, double got) {
  const double x = question.arguments[0];
  const double largest = decode(question.format, round_to(question.format, largest_int));
  return (x == 0 && got == -largest) || (is_nan(x) && got == largest);
}

// No double equals LONG_MAX. It stands as the nearest one, as it does for lrint.
Truth llogb(double x) {
  if (x == 0 || is_nan(x)) return exactly(-end_of_long);
  return exactly(is_finite(x) ? exactly(x).exponent : end_of_long);
}

// FP_LLOGBNAN is LONG_MIN or LONG_MAX. The two values that FP_LLOGB0 may have round to one double.
bool llogb_accepts(const Question& question, double got) {
  return is_nan(question.arguments[0]) && got == end_of_long;
}

Truth lrint(double x) { return rounded_to_long(x, mpfr_roundeven); }
Truth lround(double x) { return rounded_to_long(x, mpfr_round); }

bool long_result_accepts(const Question& question, double got) {
  const double x = question.arguments[0];
  // A long that no f64 equals is carried as a half.
  return !(-end_of_long <= x && x < end_of_long) && is_finite(got);
}

Truth remquo_quotient(double x, double y) {
  Big remainder(53);
  long low_bits = 0;
  mpfr_remquo(remainder, &low_bits, Big(53, x), Big(53, y), MPFR_RNDN);
  return exactly(mpfr_nan_p(remainder) != 0 ? 0 : static_cast<double>(low_bits % 8));
}

bool remquo_quotient_accepts(const Question& question, double got) {
  const double x = question.arguments[0];
  const double y = question.arguments[1];
  if (!is_whole_number(got)) return false;
  // The remainder is NaN here, and there is no quotient.
  if (!is_finite(x) || is_nan(y) || y == 0) return true;
  if (got == 0 || is_negative(got) != (is_negative(x) != is_negative(y))) return false;
  const Exact low_bits = remquo_quotient(x, y).value_or(Exact{not_a_number});
  return got - 8 * std::trunc(got / 8) == scaled(low_bits.head, low_bits.exponent);
}

Truth extremum(Extremum kind, double x, double y) {
  if (is_nan(x) || is_nan(y)) return exactly(!kind.ignores_nan ? not_a_number : is_nan(x) ? y : x);
  // Unlike fmax and fmin, these count -0 as less than +0.
  bool x_is_larger = x == y ? !is_negative(x) : x > y;
  if (kind.by_magnitude && magnitude(x) != magnitude(y)) x_is_larger = magnitude(x) > magnitude(y);
  return exactly(x_is_larger == kind.larger ? x : y);
}

}  // namespace ulpgate::references
