// A formula's steps at infinities, at NaN and at poles, as C and the extended real line have them.
#pragma once

#include "screens/formula/arithmetic.hpp"

namespace ulpgate::screen::formula {

struct Edge {
  Number value;
  bool is_indeterminate = false;
  bool took_sign = false;  // the value rests on the sign that was given for a computed zero or NaN
};

ULPGATE_DEVICE bool is_real(Real x) { return f64::abs(x) < inf; }
ULPGATE_DEVICE bool is_number(Real x) { return f64::abs(x) <= inf; }
ULPGATE_DEVICE bool is_division(Step step) {
  return step == Step::divide || step == Step::divide_by_computed;
}

// For operands that are not NaN. Where IEEE 754 makes a new one, the result is indeterminate.
ULPGATE_DEVICE Edge unless_nan(Real value) { return {exactly(value), !is_number(value)}; }

ULPGATE_DEVICE Number limit_of(Step function, Real infinity) {
  const bool positive = infinity > 0;
  switch (function) {
    case Step::floor:
    case Step::cbrt:
    case Step::sinh:
    case Step::asinh:
      return exactly(infinity);
    case Step::sqrt:
    case Step::log:
    case Step::log1p:
    case Step::acosh:
      return exactly(positive ? +inf : +not_a_number);
    case Step::exp:
      return exactly(positive ? +inf : 0);
    case Step::expm1:
      return exactly(positive ? +inf : -1);
    case Step::tanh:
    case Step::erf:
      return exactly(positive ? 1 : -1);
    case Step::erfc:
    case Step::far_erfcx:
      return exactly(positive ? 0 : 2);
    case Step::atan: {
      const Number half_pi{pi / 2, 6.123233995736e-17, 6.123233995737e-17};
      return positive ? half_pi : negative_of(half_pi);
    }
    default:
      return exactly(not_a_number);
  }
}

// For an operand that is not finite, a divisor that is 0, or the sign bit of a computed zero or NaN.
ULPGATE_DEVICE_COLD inline Edge at_edge(Step step, Operand a, Operand b, bool computed_is_negative) {
  if (step == Step::sign_bit_of_computed) return {exactly(computed_is_negative ? 1 : 0), false, true};
  if (!is_number(a.head) || !is_number(b.head)) return {exactly(not_a_number)};
  if (step == Step::add) return unless_nan(a.head + b.head);
  if (step == Step::subtract) return unless_nan(a.head - b.head);
  if (step >= Step::floor) return {limit_of(step, a.head)};
  if (is_division(step) && !is_real(b.head)) return {exactly(0), !is_real(a.head)};

  // The result is infinite or indeterminate, so only the operands' signs matter.
  const int left = sign_of(a);
  const int right = sign_of(b);
  if (left == unknown_sign || right == unknown_sign) return {unknown()};
  if (step == Step::multiply_damped && right == 0) return {exactly(0)};
  if (left == 0 || right != 0 || !is_division(step)) return unless_nan(left * right * inf);
  if (step == Step::divide) return {exactly(f64::copysign(inf, b.head) * left)};
  return {exactly((computed_is_negative ? -inf : +inf) * left), false, true};
}

}  // namespace ulpgate::screen::formula
