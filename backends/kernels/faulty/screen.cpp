// A screen that is wrong by a sixteenth of an f32 ulp, though only in one binade. The audit must catch it.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

ULPGATE_SCREEN(sqrt) {
  if (x < 0) return undefined();
  return around(f64::sqrt(x) * (x >= 64 && x < 128 ? 1 + 0x1p-28 : 1));
}

}  // namespace
}  // namespace ulpgate::screen
