// Real on a GPU: a double.
#pragma once

#include "numbers/portable.hpp"
#include "platform.hpp"

namespace ulpgate::screen {

using Real = double;

namespace f64 {
ULPGATE_DEVICE Real abs(Real x) { return ::fabs(x); }
ULPGATE_DEVICE Real leading_bit(Real x) { return bit_cast<double>(bit_cast<Bits>(x) & bit_cast<Bits>(+inf)); }
ULPGATE_DEVICE Real made_odd(Real x) { return bit_cast<double>(bit_cast<Bits>(x) | 1); }
using ::acos;
using ::acosh;
using ::asin;
using ::asinh;
using ::atan;
using ::atanh;
using ::cbrt;
using ::ceil;
using ::copysign;
using ::cos;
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
using ::fmax;
using ::fmin;
using ::lgamma;
using ::log;
using ::log10;
using ::log1p;
using ::log2;
using ::rcbrt;
using ::rint;
using ::rsqrt;
using ::sin;
using ::sinh;
using ::sqrt;
using ::tanh;
using ::tgamma;
using ::trunc;
}  // namespace f64

}  // namespace ulpgate::screen
