// Screens for the four operations, and for minimum and maximum.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

ULPGATE_DEVICE Enclosure sum(Real x, Real y) {
  // With their few bits, terms closer in size than this add exactly.
  constexpr double apart = 0x1p-43;
  const Real rounded = x + y;
  if (!(f64::abs(rounded) < inf)) return exact(rounded);
  if (f64::abs(y) < f64::abs(x) * apart) return beside(x, x * y);
  if (f64::abs(x) < f64::abs(y) * apart) return beside(y, x * y);
  return exact(rounded);
}

ULPGATE_DEVICE Enclosure quotient(Real x, Real y) {
  const Real rounded = x / y;
  return f64::fma(rounded, y, -x) == 0 ? exact(rounded) : around(rounded);
}

ULPGATE_DEVICE Enclosure smaller(Real x, Real y) { return exact(x <= y || !is_number(y) ? x : y); }

ULPGATE_PAIR_SCREEN(add) { return sum(x, y); }
ULPGATE_PAIR_SCREEN(sub) { return sum(x, -y); }
ULPGATE_PAIR_SCREEN(mul) { return exact(x * y); }
ULPGATE_PAIR_SCREEN(div) { return quotient(x, y); }
ULPGATE_PAIR_SCREEN(fmin) { return smaller(x, y); }
ULPGATE_PAIR_SCREEN(fmax) { return exact(-smaller(-x, -y).one); }
ULPGATE_ANY_ROUNDING_SCREEN(rcp) { return quotient(1, x); }

}  // namespace
}  // namespace ulpgate::screen
