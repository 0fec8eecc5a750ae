// The math library's special functions in f32 and f64.
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "special/libm"

namespace ulpgate::kernels {
namespace {

ULPGATE_C_UNARY(erf)
ULPGATE_C_UNARY(erfc)
ULPGATE_C_UNARY(tgamma)
ULPGATE_C_UNARY(j0)
ULPGATE_C_UNARY(j1)
ULPGATE_C_UNARY(y0)
ULPGATE_C_UNARY(y1)

#if ULPGATE_PLATFORM_GPU
ULPGATE_C_UNARY(lgamma)
ULPGATE_C_UNARY(erfinv)
ULPGATE_C_UNARY(erfcinv)
ULPGATE_C_UNARY(erfcx)
ULPGATE_C_UNARY(normcdf)
ULPGATE_C_UNARY(normcdfinv)
ULPGATE_C_UNARY_AS(bessel_i0, cyl_bessel_i0)
ULPGATE_C_UNARY_AS(bessel_i1, cyl_bessel_i1)
#else
// The host's plain lgamma is the same function, but writes the global `signgam` from every thread.
template <class T>
T without_sign(T (*lgamma)(T, int*), T x) {
  int sign = 0;
  return lgamma(x, &sign);
}
ULPGATE_UNARY(lgamma, f32, without_sign(::lgammaf_r, x))
ULPGATE_UNARY(lgamma, f64, without_sign(::lgamma_r, x))
#endif

}  // namespace
}  // namespace ulpgate::kernels
