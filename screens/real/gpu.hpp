// Real on a GPU: a double.
#pragma once

#include "platform.hpp"

namespace ulpgate::screen {

using Real = double;

namespace f64 {
ULPGATE_DEVICE Real abs(Real x) { return ::fabs(x); }
using ::acos;
using ::acosh;
using ::asin;
using ::asinh;
using ::atan;
using ::atanh;
using ::cbrt;
using ::ceil;
using ::copysign;
using ::cosh;
using ::erf;
using ::erfc;
using ::erfcinv;
using ::erfinv;
using ::exp;
using ::exp10;
using ::exp2;
using ::expm1;
using ::floor;
using ::fma;
using ::lgamma;
using ::log;
using ::log10;
using ::log1p;
using ::log2;
using ::rcbrt;
using ::rint;
using ::rsqrt;
using ::sinh;
using ::sqrt;
using ::tanh;
using ::tgamma;
using ::trunc;
}  // namespace f64

}  // namespace ulpgate::screen
