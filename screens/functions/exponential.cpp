// Screens for exponentials and logarithms.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

// An exponential of an argument so large that it is past `huge` or `tiny`.
ULPGATE_DEVICE Enclosure out_of_range(Real x) {
  if (x > 0) return x == inf ? exact(x) : overflow(1);
  return x == -inf ? exact(0) : underflow(1);
}

ULPGATE_MONOTONE_SCREEN(exp) {
  if (f64::abs(x) < first_order) return beside(1, x);
  return f64::abs(x) > 140 ? out_of_range(x) : around(f64::exp(x));
}

ULPGATE_MONOTONE_SCREEN(exp2) {
  if (f64::abs(x) < first_order) return beside(1, x);
  return f64::abs(x) > 201 ? out_of_range(x) : around(f64::exp2(x));
}

ULPGATE_MONOTONE_SCREEN(exp10) {
  if (f64::abs(x) < first_order) return beside(1, x);
  return f64::abs(x) > 61 ? out_of_range(x) : around(f64::exp10(x));
}

ULPGATE_MONOTONE_SCREEN(expm1) {
  if (f64::abs(x) < first_order) return beside(x, x);
  if (x < -31) return x == -inf ? exact(-1) : just_under(-1);
  return x > 140 ? out_of_range(x) : around(f64::expm1(x));
}

ULPGATE_MONOTONE_SCREEN(sigmoid) {
  if (f64::abs(x) < first_order) return beside(0.5, x);
  if (x > 31) return x == inf ? exact(1) : just_under(1);
  return x < -140 ? out_of_range(x) : around(1 / (1 + f64::exp(-x)));
}

ULPGATE_MONOTONE_SCREEN(log) { return x < 0 ? undefined() : around(f64::log(x)); }
ULPGATE_MONOTONE_SCREEN(log2) { return x < 0 ? undefined() : around(f64::log2(x)); }
// The nudge is more than log2's error, and less than its change over one step of f32.
ULPGATE_MONOTONE_SCREEN(logb) { return exact(f64::floor(f64::log2(f64::abs(x)) + 0x1p-30)); }
ULPGATE_MONOTONE_SCREEN(log10) { return x < 0 ? undefined() : around(f64::log10(x)); }

ULPGATE_MONOTONE_SCREEN(log1p) {
  if (f64::abs(x) < first_order) return beside(x, -x);
  if (x < -1) return undefined();
  // From here on 1 + x is exact, or loses nothing that shows in the logarithm.
  return around(f64::abs(x) < 0x1p-28 ? f64::log1p(x) : f64::log(1 + x));
}

}  // namespace
}  // namespace ulpgate::screen
