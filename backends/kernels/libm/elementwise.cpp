// The math library's elementary functions in f32 and f64.
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

namespace ulpgate::kernels {
namespace {

ULPGATE_OPERATORS(f32)
ULPGATE_OPERATORS(f64)
ULPGATE_TERNARY(fma, f32, ::fmaf(x, y, z))
ULPGATE_TERNARY(fma, f64, ::fma(x, y, z))
ULPGATE_ROW(ldexp, f32, (f32 x, i32 y), ::ldexpf(x, y))
ULPGATE_ROW(ldexp, f64, (f64 x, i32 y), ::ldexp(x, y))

ULPGATE_C_UNARY(sqrt)
ULPGATE_C_UNARY(cbrt)
ULPGATE_C_UNARY(exp)
ULPGATE_C_UNARY(exp2)
ULPGATE_C_UNARY(exp10)
ULPGATE_C_UNARY(expm1)
ULPGATE_C_UNARY(log)
ULPGATE_C_UNARY(log2)
ULPGATE_C_UNARY(log10)
ULPGATE_C_UNARY(log1p)
ULPGATE_C_UNARY(sin)
ULPGATE_C_UNARY(cos)
ULPGATE_C_UNARY(tan)
ULPGATE_C_UNARY(asin)
ULPGATE_C_UNARY(acos)
ULPGATE_C_UNARY(atan)
ULPGATE_C_UNARY(sinh)
ULPGATE_C_UNARY(cosh)
ULPGATE_C_UNARY(tanh)
ULPGATE_C_UNARY(asinh)
ULPGATE_C_UNARY(acosh)
ULPGATE_C_UNARY(atanh)
ULPGATE_C_UNARY(floor)
ULPGATE_C_UNARY(ceil)
ULPGATE_C_UNARY(trunc)
ULPGATE_C_UNARY(round)
ULPGATE_C_UNARY(rint)
ULPGATE_C_UNARY(logb)

ULPGATE_C_BINARY(hypot)
ULPGATE_C_BINARY(pow)
ULPGATE_C_BINARY(atan2)
ULPGATE_C_BINARY(fmod)
ULPGATE_C_BINARY(remainder)
ULPGATE_C_BINARY(fmin)
ULPGATE_C_BINARY(fmax)
ULPGATE_C_BINARY(fdim)
ULPGATE_C_BINARY(copysign)
ULPGATE_C_BINARY(nextafter)

#if ULPGATE_PLATFORM_GPU || ULPGATE_GLIBC_SINCE(41)
ULPGATE_C_UNARY(sinpi)
ULPGATE_C_UNARY(cospi)
#endif
#if ULPGATE_PLATFORM_GPU || ULPGATE_GLIBC_SINCE(42)
ULPGATE_C_UNARY(rsqrt)
#endif
#if ULPGATE_PLATFORM_GPU
ULPGATE_C_UNARY(rcbrt)
#endif

}  // namespace
}  // namespace ulpgate::kernels
