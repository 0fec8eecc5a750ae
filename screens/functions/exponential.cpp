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

constexpr double log_of_two = 0.6931471805599453;
constexpr double log_of_ten = 2.302585092994046;
// Below this, the term of second order in exp(x) - 1 or log(1 + x) is a small part of `usual_error`.
constexpr double linear = 0x1p-50;

// A large x would magnify the rounding of its product with the logarithm, and there nothing cancels.
ULPGATE_MONOTONE_SCREEN(exp2m1) {
  if (f64::abs(x) < linear) return around(x * log_of_two);
  if (x < -44) return x == -inf ? exact(-1) : just_under(-1);
  if (x > 201) return out_of_range(x);
  return around(f64::abs(x) < 1 ? f64::expm1(x * log_of_two) : f64::exp2(x) - 1);
}

ULPGATE_MONOTONE_SCREEN(exp10m1) {
  if (f64::abs(x) < linear) return around(x * log_of_ten);
  if (x < -13.25) return x == -inf ? exact(-1) : just_under(-1);
  if (x > 61) return out_of_range(x);
  return around(f64::abs(x) < 1 ? f64::expm1(x * log_of_ten) : f64::exp10(x) - 1);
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

// log(1 + x), times a factor that changes its base.
ULPGATE_DEVICE Enclosure log_of_one_plus(Real x, double factor) {
  if (f64::abs(x) < linear) return around(x * factor);
  if (x < -1) return undefined();
  // From here on 1 + x is exact, or loses nothing that shows in the logarithm.
  return around((f64::abs(x) < 0x1p-28 ? f64::log1p(x) : f64::log(1 + x)) * factor);
}

ULPGATE_MONOTONE_SCREEN(log1p) { return f64::abs(x) < first_order ? beside(x, -x) : log_of_one_plus(x, 1); }
ULPGATE_MONOTONE_SCREEN(log2p1) { return log_of_one_plus(x, 1 / log_of_two); }
ULPGATE_MONOTONE_SCREEN(log10p1) { return log_of_one_plus(x, 1 / log_of_ten); }

}  // namespace
}  // namespace ulpgate::screen
