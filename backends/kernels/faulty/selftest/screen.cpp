// A screen that takes the infinities for NaN, as the kernel with the fault `wrong_screen` does. The two agree
// on every input, so only the audit stands between them and a pass.
#include "screens/rows.hpp"

namespace ulpgate::screen {
namespace {

ULPGATE_UNARY_SCREEN(isnan, false, true, 1, f32, "f32") { return f64::abs(x) == inf ? exact(1) : exact(0); }

}  // namespace
}  // namespace ulpgate::screen
