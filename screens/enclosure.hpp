// Enclosures, which are what a screen knows of a function's true value, and the helpers that build them.
//
// An enclosure is two doubles, in either order, between which lies the truth rounded to odd. To round to odd
// is to keep a value that is exactly a double, and to replace any other by whichever of its two neighbouring
// doubles has its last bit set. So an even end stands for itself, and an odd end for everything strictly
// between its neighbours.
//
// A plain interval would not do, because many functions come closer to a number than a double can show.
// tanh(30) is under 1 by about 2e-26. An interval of doubles that holds it must hold 1 too, and then cannot
// show whether rounding downward gives 1, or in which binade the ulp is to be taken. Here the upper end is
// the double before 1, which is odd, and so means "under 1, however slightly". The numbers of the formats
// that are screened, and the midpoints between them, are short enough to be even doubles, so the gap that an
// odd end stands for never holds one.
#pragma once

#include "screens/protocol.hpp"
#include "screens/real.hpp"

namespace ulpgate::screen {

struct Enclosure {
  Real one;
  Real other;
};

// Some 64 ulps of f64: several times what the f64 libraries document, and one input in three million
// undecided.
constexpr double usual_error = 0x1p-46;

ULPGATE_DEVICE Enclosure exact(Real value) { return {value, value}; }
ULPGATE_DEVICE Enclosure undefined() { return exact(not_a_number); }
ULPGATE_DEVICE Enclosure overflow(Real sign) { return exact(f64::copysign(huge, sign)); }
ULPGATE_DEVICE Enclosure underflow(Real sign) { return exact(f64::copysign(tiny, sign)); }

// Zeros, infinities and NaN come out exact.
ULPGATE_DEVICE Enclosure around(Real value, double relative_error = usual_error) {
  return {value * (1 - relative_error), value * (1 + relative_error)};
}

// For sums that cancel. Where too little is left to rank errors by, it leaves the input to the reference.
ULPGATE_DEVICE Enclosure within(Real value, Real absolute_error) {
  if (f64::abs(value) * 0x1p-33 <= absolute_error) return {-inf, inf};
  return {value - absolute_error, value + absolute_error};
}

// A magnitude that differs from that of `value`, an even double, by less than 2^-42 of it, but is not the
// same.
ULPGATE_DEVICE Enclosure just_over(Real value) {
  return {f64::fma(value, 0x1.004p-53, value), value * (1 + 0x1p-42)};
}
ULPGATE_DEVICE Enclosure just_under(Real value) { return {value * (1 - 0x1p-53), value * (1 - 0x1p-42)}; }

// Just over, at or just under, by the sign of `side`.
ULPGATE_DEVICE Enclosure beside(Real value, Real side) {
  if (side == 0) return exact(value);
  return side > 0 ? just_over(value) : just_under(value);
}

// Below these, a term of first or of second order in x is within `just_over` and `just_under`.
constexpr double first_order = 0x1p-44;
constexpr double second_order = 0x1p-22;

constexpr double pi = 3.141592653589793;
constexpr double euler_gamma = 0.5772156649015329;

}  // namespace ulpgate::screen
