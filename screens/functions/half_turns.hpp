// Sines of f32 arguments of any size, accurate relative to the result, also beside its zeros.
#pragma once

#include <array>

#include "screens/enclosure.hpp"

namespace ulpgate::screen {

// The angle (whole + fraction) * pi, with |fraction| at most a little over 1/2.
struct HalfTurns {
  Real whole;
  Real fraction;
};

// x modulo 2, in [-1, 1]; exact.
ULPGATE_DEVICE Real modulo_two(Real x) { return f64::fma(f64::rint(x * 0.5), -2, x); }

// 1/pi in pieces of 27 bits, so that each product with an f32 is exact. Pieces before `first` would add only
// even numbers.
template <int first>
ULPGATE_DEVICE HalfTurns reduce_from(Real x, double shift) {
  constexpr std::array<double, 8> pieces{0x28be60dp-27,  0x5c9c882p-54,  0x529fc27p-81,  0x2be8fa9p-108,
                                         0x5377036p-135, 0x6c52b32p-162, 0x3c43904p-189, 0x0ff28b1p-216};
  const Real leading = modulo_two(x * pieces[first]) + shift;
  const Real whole = f64::rint(f64::fma(x, pieces[first + 1] + pieces[first + 2], leading));
  const Real cancelled = f64::fma(x, pieces[first + 2], f64::fma(x, pieces[first + 1], leading - whole));
  return {whole, f64::fma(x, pieces[first + 4], f64::fma(x, pieces[first + 3], cancelled))};
}

// The angle x + shift * pi, for a finite f32 x and a shift that is a multiple of 1/4.
ULPGATE_DEVICE HalfTurns reduce(Real x, double shift) {
  const Real size = f64::abs(x);
  if (size < 0x1p51) return reduce_from<0>(x, shift);
  if (size < 0x1p78) return reduce_from<1>(x, shift);
  if (size < 0x1p105) return reduce_from<2>(x, shift);
  return reduce_from<3>(x, shift);
}

// The angle x * pi.
ULPGATE_DEVICE HalfTurns split(Real x) {
  const Real whole = f64::rint(x);
  return {whole, x - whole};
}

constexpr double sine_coefficient(int k) {
  return k == 0 ? pi : -sine_coefficient(k - 1) * (pi * pi) / ((2.0 * k) * (2 * k + 1));
}

// Taylor's series, whose twelfth term is under 2^-59.
template <int k = 0>
ULPGATE_DEVICE Real sine_series(Real square) {
  constexpr double coefficient = sine_coefficient(k);
  if constexpr (k == 10) {
    return coefficient;
  } else {
    return f64::fma(sine_series<k + 1>(square), square, coefficient);
  }
}

ULPGATE_DEVICE Real sine(HalfTurns angle) {
  const Real sign = f64::fma(f64::abs(modulo_two(angle.whole)), -2, 1);
  return sign * angle.fraction * sine_series(angle.fraction * angle.fraction);
}

}  // namespace ulpgate::screen
