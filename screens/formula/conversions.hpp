// A formula's conversions to a narrower format, such as the one in to_e4m3(x / 0.25).
#pragma once

#include "screens/formula/edges.hpp"

namespace ulpgate::screen::formula {

// For a finite value. The result is not yet held to the format's largest number.
ULPGATE_DEVICE Real rounded_without_overflow(const Conversion& conversion, Real value) {
  const Format format = conversion.format;
  const double least_normal = power_of_two(format.emin());
  if (!format.has_sign()) value = f64::fmax(f64::abs(value), least_normal);
  const Real ulp = f64::fmax(f64::leading_bit(value), least_normal) * power_of_two(1 - format.precision);
  const Real ulps = value / ulp;
  switch (conversion.rounding) {
    case Rounding::nearest:
      return f64::rint(ulps) * ulp;
    case Rounding::toward_zero:
      return f64::trunc(ulps) * ulp;
    case Rounding::upward:
      return f64::ceil(ulps) * ulp;
    default:
      return f64::floor(ulps) * ulp;
  }
}

// A conversion is a step function, so its value is known if both ends of its operand lie on one step.
ULPGATE_DEVICE_COLD inline Number converted(const Conversion& conversion, Operand x) {
  if (!is_number(x.head)) return exactly(not_a_number);
  const double far = 4 * conversion.largest;
  const auto rounded = [&](Real end) {
    const Real value = rounded_without_overflow(conversion, f64::fmin(f64::fmax(end, -far), far));
    return f64::abs(value) > conversion.largest ? f64::copysign(far, value) : value;
  };
  const Interval hull = is_exact(x) ? Interval{x.head, x.head} : hull_of(x);
  const Real value = rounded(hull.low);
  if (!is_exact(x)) {
    // With no sign, the two ends of an interval around zero may have one value, and its middle another.
    const bool may_hide_step = !conversion.format.has_sign() && sign_of(x) == unknown_sign;
    if (may_hide_step || !(value == rounded(hull.high))) return unknown();
  }
  if (f64::abs(value) == far) return exactly(f64::copysign(conversion.beyond, value));
  return exactly(conversion.format.has_minus_zero() ? value : value + 0.0);
}

}  // namespace ulpgate::screen::formula
