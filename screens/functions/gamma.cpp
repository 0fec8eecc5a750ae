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

}  // namespace
}  // namespace ulpgate::screen
