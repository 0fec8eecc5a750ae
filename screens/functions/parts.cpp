// Screens for functions that take a number apart, or give an integer or a neighbour.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

ULPGATE_DEVICE bool is_zero_or_infinite(Real x) { return x == 0 || f64::abs(x) == inf; }

// The logarithm of the f32 before a power of two is 2^-23 short of a whole number. The nudge is far less than
// that, and far more than the logarithm's error.
ULPGATE_DEVICE Real exponent_of(Real x) { return f64::floor(f64::log2(f64::abs(x)) + 0x1p-30); }

// To the nearest number of 24 bits, by Veltkamp's splitting.
ULPGATE_DEVICE Real to_24_bits(Real x) {
  const Real spread = x * (0x1p29 + 1);
  return spread - (spread - x);
}

// An integer has no -0, and adding zero turns that into +0.
ULPGATE_DEVICE Enclosure as_long(Real whole) {
  return exact(f64::fmax(f64::fmin(whole, 0x1p63), -0x1p63) + 0.0);
}

ULPGATE_DEVICE Real next_f32(Real x) {
  constexpr double largest = 0x1.fffffep127;
  if (x >= largest) return inf;
  if (x == -inf) return -largest;
  if (x == -0x1p-149) return -0.0;
  if (f64::abs(x) < 0x1p-125) return x + 0x1p-149;
  // This adds over half of the step to the next f32, and under one and a half.
  return to_24_bits(x + f64::abs(x) * 0x1.000002p-24);
}

// The power of two may be a few ulps of f64 off. The fraction has 24 bits, so rounding to those mends that.
ULPGATE_SCREEN(frexp_fraction) {
  return exact(is_zero_or_infinite(x) ? x : to_24_bits(x * f64::exp2(-1 - exponent_of(x))));
}
ULPGATE_TOTAL_SCREEN(frexp_exponent, 0) {
  return exact(is_zero_or_infinite(x) ? Real(0) : exponent_of(x) + 1);
}
ULPGATE_SCREEN(modf_fraction) {
  return exact(f64::copysign(f64::abs(x) == inf ? Real(0) : x - f64::trunc(x), x));
}
ULPGATE_TOTAL_SCREEN(ilogb, -0x1p31) {
  if (is_zero_or_infinite(x)) return exact(x == 0 ? -0x1p31 : 0x1p31 - 1);
  return exact(exponent_of(x));
}
ULPGATE_TOTAL_SCREEN(llogb, -0x1p63) {
  if (is_zero_or_infinite(x)) return exact(x == 0 ? -0x1p63 : 0x1p63);
  return exact(exponent_of(x));
}
ULPGATE_TOTAL_SCREEN(lrint, 0) { return as_long(f64::rint(x)); }
ULPGATE_TOTAL_SCREEN(lround, 0) { return as_long(f64::trunc(x + f64::copysign(0.5, x))); }
ULPGATE_SCREEN(nextup) { return exact(next_f32(x)); }
ULPGATE_SCREEN(nextdown) { return exact(-next_f32(-x)); }

}  // namespace
}  // namespace ulpgate::screen
