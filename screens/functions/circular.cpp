// Screens for the circular functions and their inverses.
#include "screens/functions/half_turns.hpp"
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

ULPGATE_SCREEN(sin) {
  if (f64::abs(x) < second_order) return just_under(x);
  return f64::abs(x) == inf ? undefined() : around(sine(reduce(x, 0)));
}

ULPGATE_SCREEN(cos) {
  if (f64::abs(x) < second_order) return beside(1, -f64::abs(x));
  return f64::abs(x) == inf ? undefined() : around(sine(reduce(x, 0.5)));
}

ULPGATE_SCREEN(tan) {
  if (f64::abs(x) < second_order) return just_over(x);
  return f64::abs(x) == inf ? undefined() : around(sine(reduce(x, 0)) / sine(reduce(x, 0.5)));
}

// The sine of a multiple of pi/2 is exact; `zero` is what IEEE 754 makes of its zeros.
ULPGATE_DEVICE Enclosure sine_or_exact(HalfTurns angle, Real zero) {
  if (angle.fraction == 0) return exact(zero);
  const Real value = sine(angle);
  return f64::abs(angle.fraction) == 0.5 ? exact(f64::copysign(1, value)) : around(value);
}

ULPGATE_SCREEN(sinpi) {
  return f64::abs(x) == inf ? undefined() : sine_or_exact(split(x), f64::copysign(0, x));
}

ULPGATE_SCREEN(cospi) {
  if (f64::abs(x) < second_order / 2) return beside(1, -f64::abs(x));
  if (f64::abs(x) >= 0x1p24) return f64::abs(x) == inf ? undefined() : exact(1);
  return sine_or_exact(split(x + 0.5), 0);
}

ULPGATE_SCREEN(tanpi) {
  if (f64::abs(x) == inf) return undefined();
  const HalfTurns angle = split(x);
  const Real size = f64::abs(angle.fraction);
  if (size == 0) return exact(f64::copysign(0, modulo_two(angle.whole) == 0 ? x : -x));
  // A tie was split at the even integer, so the sign of the half is that of the pole.
  if (size == 0.5) return exact(angle.fraction * inf);
  if (size == 0.25) return exact(angle.fraction * 4);
  return around(sine({0, angle.fraction}) / sine({0, 0.5 - size}));
}

ULPGATE_MONOTONE_SCREEN(asin) {
  if (f64::abs(x) < second_order) return just_over(x);
  return f64::abs(x) > 1 ? undefined() : around(f64::asin(x));
}

ULPGATE_MONOTONE_SCREEN(acos) {
  if (f64::abs(x) < second_order) return around(pi / 2 - x);
  return f64::abs(x) > 1 ? undefined() : around(f64::acos(x));
}

ULPGATE_SCREEN(atan) {
  if (f64::abs(x) < second_order) return just_under(x);
  return around(f64::abs(x) > 1 / second_order ? f64::copysign(pi / 2, x) - 1 / x : f64::atan(x));
}

ULPGATE_MONOTONE_SCREEN(asinpi) {
  if (f64::abs(x) < second_order / 4) return around(x * (1 / pi));
  if (f64::abs(x) >= 1) return f64::abs(x) == 1 ? exact(x / 2) : undefined();
  return around(f64::asin(x) * (1 / pi));
}

ULPGATE_MONOTONE_SCREEN(acospi) {
  if (f64::abs(x) < first_order) return beside(0.5, -x);
  if (f64::abs(x) < second_order) return around(0.5 - x * (1 / pi));
  if (f64::abs(x) >= 1) return f64::abs(x) == 1 ? exact((1 - x) / 2) : undefined();
  return around(f64::acos(x) * (1 / pi));
}

ULPGATE_MONOTONE_SCREEN(atanpi) {
  if (f64::abs(x) < second_order / 4) return around(x * (1 / pi));
  const Real limit = f64::copysign(0.5, x);
  if (f64::abs(x) > 1 / first_order) return f64::abs(x) == inf ? exact(limit) : just_under(limit);
  return around(f64::abs(x) > 1 / second_order ? limit - (1 / pi) / x : f64::atan(x) * (1 / pi));
}

}  // namespace
}  // namespace ulpgate::screen
