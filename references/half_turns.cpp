// C23's tangent and inverse circular functions, whose angles are in half turns: 1 stands for pi.
//
// `settle` cannot decide a value that is a short binary fraction, so each function first takes those. By
// Niven's theorem they are only the multiples of 1/4, and the values at them.
#include "references/composed.hpp"
#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

// `angle` is one of MPFR's functions, which gives radians.
template <class Angle, class... Doubles>
Truth in_half_turns(Angle angle, Doubles... arguments) {
  return settle([&](mpfr_ptr value) {
    Big half_turn(mpfr_get_prec(value));
    mpfr_const_pi(half_turn, MPFR_RNDN);
    angle(value, Big(53, arguments)..., MPFR_RNDN);
    mpfr_div(value, value, half_turn, MPFR_RNDN);
    return true;
  });
}

// For nonzero finite values. Their quotient may be outside the range of a double.
bool is_negligible_beside(double small, double large) {
  return exactly(small).exponent + 1 - exactly(large).exponent <= exactly(negligible).exponent;
}

}  // namespace

Truth tanpi(double x) {
  if (!is_finite(x)) return exactly(not_a_number);
  // This is exact. A tie goes to the even integer, so the sign of a half is that of the pole there.
  const double fraction = std::remainder(x, 1);
  if (fraction == 0) return exactly(is_negative(x) != is_odd(x) ? -0.0 : 0.0);
  if (magnitude(fraction) == 0.5) return exactly(fraction * inf);
  if (magnitude(fraction) == 0.25) return exactly(fraction * 4);
  // Beside a pole the tangent would magnify the rounding of its angle, so the angle is taken from the pole.
  const bool is_steep = magnitude(fraction) > 0.25;
  return settle([&](mpfr_ptr value) {
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_mul_d(value, value, is_steep ? std::copysign(0.5, fraction) - fraction : fraction, MPFR_RNDN);
    (is_steep ? mpfr_cot : mpfr_tan)(value, value, MPFR_RNDN);
    return true;
  });
}

Truth asinpi(double x) {
  if (!(magnitude(x) <= 1)) return exactly(not_a_number);
  if (x == 0 || magnitude(x) == 1) return exactly(x / 2);
  return in_half_turns(mpfr_asin, x);
}

Truth acospi(double x) {
  if (!(magnitude(x) <= 1)) return exactly(not_a_number);
  if (x == 0 || magnitude(x) == 1) return exactly((1 - x) / 2);
  if (magnitude(x) < negligible) return x > 0 ? just_under(0.5) : just_over(0.5);
  return in_half_turns(mpfr_acos, x);
}

Truth atanpi(double x) { return atan2pi(x, 1); }

Truth atan2pi(double y, double x) {
  if (is_nan(x) || is_nan(y)) return exactly(not_a_number);
  const double sign = is_negative(y) ? -1 : 1;
  const bool is_on_left = is_negative(x);
  if (y != 0 && magnitude(y) == magnitude(x)) return exactly(sign * (is_on_left ? 0.75 : 0.25));
  if (y == 0 || !is_finite(x)) return exactly(sign * (is_on_left ? 1 : 0));
  if (x == 0 || !is_finite(y)) return exactly(sign / 2);
  if (is_negligible_beside(x, y)) return is_on_left ? just_over(sign / 2) : just_under(sign / 2);
  if (is_on_left && is_negligible_beside(y, x)) return just_under(sign);
  return in_half_turns(mpfr_atan2, y, x);
}

}  // namespace ulpgate::references
