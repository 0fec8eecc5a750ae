// Screens for the gamma function and its logarithm.
#include "screens/functions/half_turns.hpp"
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

// Below this, two terms of the series at 0 are good to 2^-52.
constexpr double near_pole = 0x1p-26;

// For finite x > 0.
ULPGATE_DEVICE Real log_gamma(Real x) {
  if (x < 64) return f64::lgamma(x);
  constexpr double half_log_two_pi = 0.9189385332046728;
  const Real reciprocal = 1 / x;
  const Real square = reciprocal * reciprocal;
  const Real stirling = f64::fma(f64::fma(square, 1.0 / 1260, -1.0 / 360), square, 1.0 / 12);
  return f64::fma(x - 0.5, f64::log(x), -x) + f64::fma(stirling, reciprocal, half_log_two_pi);
}

ULPGATE_SCREEN(lgamma) {
  if (f64::abs(x) < near_pole) return around(f64::fma(x, -euler_gamma, -f64::log(f64::abs(x))));
  if (x == inf || (x < 0 && x == f64::rint(x))) return exact(inf);
  // Reflection; its two terms cancel at the zeros between the poles.
  const Real direct = log_gamma(f64::abs(x));
  if (x > 0) return x > 3 ? around(direct) : within(direct, f64::fma(f64::abs(direct), usual_error, 0x1p-52));
  const Real reflection = f64::log(pi / f64::abs(x * sine(split(x))));
  return within(reflection - direct, (f64::abs(reflection) + f64::abs(direct) + 1) * 0x1p-49);
}

ULPGATE_SCREEN(tgamma) {
  if (f64::abs(x) < near_pole) return around(1 / x - euler_gamma);
  if (x > 50) return x == inf ? exact(x) : overflow(1);
  if (x < 0 && x == f64::rint(x)) return undefined();
  return x < -56 ? underflow(sine(split(x))) : around(f64::tgamma(x));
}

// The asymptotic series; at x = 12 the first term left out is under 2^-58.
ULPGATE_DEVICE Real far_digamma(Real x) {
  const Real reciprocal = 1 / x;
  const Real square = reciprocal * reciprocal;
  Real series = 0;
  for (const double coefficient :
       {1.0 / 12, -691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12}) {
    series = f64::fma(series, square, coefficient);
  }
  return f64::log(x) - f64::fma(series, square, reciprocal * 0.5);
}

ULPGATE_SCREEN(digamma) {
  constexpr int far = 12;
  if (f64::abs(x) < near_pole) return around(-1 / x - euler_gamma);
  if (x >= far) return around(far_digamma(x));
  if (x < 0 && x == f64::rint(x)) return undefined();
  // Reflection, and then the recurrence, whose terms are summed as one fraction.
  const Real cotangent = x < 0 ? pi * sine(split(x + 0.5)) / sine(split(x)) : Real(0);
  const Real start = x < 0 ? 1 - x : x;
  Real numerator = 0;
  Real denominator = 1;
  for (int k = 0; k < far; ++k) {
    numerator = f64::fma(numerator, start + k, denominator);
    denominator = denominator * (start + k);
  }
  const Real shifted = far_digamma(start + far);
  const Real steps = numerator / denominator;
  return within(shifted - steps - cotangent, f64::fma(steps, 2, shifted + f64::abs(cotangent)) * 0x1p-49);
}

}  // namespace
}  // namespace ulpgate::screen
