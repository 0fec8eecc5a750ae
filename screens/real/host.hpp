// Real on the host: four lanes with AVX2, else a double.
#pragma once

#include <sleef.h>

#ifdef __AVX2__
#include "screens/real/lanes.hpp"
#define ULPGATE_HAS_LANES 1
#define ULPGATE_SLEEF(name, accuracy) \
  inline Real name(Real x) { return Sleef_##name##d4_##accuracy##avx2(x.values()); }
#else
#include <cmath>

#include "numbers/portable.hpp"
#define ULPGATE_SLEEF(name, accuracy) \
  inline Real name(Real x) { return Sleef_##name##_##accuracy(x); }
#endif

namespace ulpgate::screen {

#if ULPGATE_HAS_LANES
using Real = Lanes;
#else
using Real = double;
namespace f64 {
using std::abs, std::ceil, std::copysign, std::floor, std::fma, std::fmax, std::fmin, std::rint, std::sqrt,
    std::trunc;
inline Real leading_bit(Real x) { return bit_cast<double>(bit_cast<Bits>(x) & bit_cast<Bits>(+inf)); }
inline Real made_odd(Real x) { return bit_cast<double>(bit_cast<Bits>(x) | 1); }
}  // namespace f64
#endif

namespace f64 {

// u35 is within 3.5 ulp, and faster than u10.
ULPGATE_SLEEF(acos, u35)
ULPGATE_SLEEF(asin, u35)
ULPGATE_SLEEF(atan, u35)
ULPGATE_SLEEF(cbrt, u35)
ULPGATE_SLEEF(cosh, u35)
ULPGATE_SLEEF(exp2, u35)
ULPGATE_SLEEF(exp10, u35)
ULPGATE_SLEEF(log, u35)
ULPGATE_SLEEF(log2, u35)
ULPGATE_SLEEF(sinh, u35)
ULPGATE_SLEEF(tanh, u35)
ULPGATE_SLEEF(acosh, u10)
ULPGATE_SLEEF(asinh, u10)
ULPGATE_SLEEF(atanh, u10)
ULPGATE_SLEEF(cos, u10)
ULPGATE_SLEEF(erf, u10)
ULPGATE_SLEEF(exp, u10)
ULPGATE_SLEEF(expm1, u10)
ULPGATE_SLEEF(lgamma, u10)
ULPGATE_SLEEF(log1p, u10)
ULPGATE_SLEEF(sin, u10)
ULPGATE_SLEEF(tgamma, u10)
ULPGATE_SLEEF(erfc, u15)

inline Real log10(Real x) { return log(x) * 0.4342944819032518; }
inline Real rsqrt(Real x) { return 1 / sqrt(x); }
inline Real rcbrt(Real x) { return 1 / cbrt(x); }

constexpr double half_root_pi = 0.886226925452758;
constexpr int newton_steps = 6;

// For 0 < q <= 1/2. Newton's method on log erfc, which is concave, from above.
inline Real erfcinv(Real q) {
  Real x = sqrt(-log(q));
  for (int step = 0; step < newton_steps; ++step) {
    const Real reached = erfc(x);
    x = x + log(reached / q) * reached * exp(x * x) * half_root_pi;
  }
  return x;
}

// For |p| <= 1/2.
inline Real erfinv(Real p) {
  Real x = p * half_root_pi;
  for (int step = 0; step < newton_steps; ++step) x = x - (erf(x) - p) * exp(x * x) * half_root_pi;
  return x;
}

}  // namespace f64
}  // namespace ulpgate::screen
