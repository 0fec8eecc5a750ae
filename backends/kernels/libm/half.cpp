// What each platform offers in f16 and bf16.
#include "backends/kernels/libm/hip_bf16.hpp"
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_HALF_FUNCTIONS(T)    \
  ULPGATE_UNARY(sqrt, T, hsqrt(x))   \
  ULPGATE_UNARY(rsqrt, T, hrsqrt(x)) \
  ULPGATE_UNARY(exp, T, hexp(x))     \
  ULPGATE_UNARY(exp2, T, hexp2(x))   \
  ULPGATE_UNARY(exp10, T, hexp10(x)) \
  ULPGATE_UNARY(log, T, hlog(x))     \
  ULPGATE_UNARY(log2, T, hlog2(x))   \
  ULPGATE_UNARY(log10, T, hlog10(x)) \
  ULPGATE_UNARY(sin, T, hsin(x))     \
  ULPGATE_UNARY(cos, T, hcos(x))     \
  ULPGATE_UNARY(floor, T, hfloor(x)) \
  ULPGATE_UNARY(ceil, T, hceil(x))   \
  ULPGATE_UNARY(trunc, T, htrunc(x)) \
  ULPGATE_UNARY(rint, T, hrint(x))   \
  ULPGATE_TERNARY(fma, T, __hfma(x, y, z))

namespace ulpgate::kernels {
namespace {

#if ULPGATE_HAS_F16
ULPGATE_OPERATORS(f16)
#endif
#if ULPGATE_HAS_BF16
ULPGATE_OPERATORS(bf16)
#endif

#if ULPGATE_PLATFORM_GPU
ULPGATE_HALF_FUNCTIONS(f16)
#endif

#if ULPGATE_PLATFORM_CUDA
ULPGATE_HALF_FUNCTIONS(bf16)
ULPGATE_BINARY(fmin, f16, __hmin(x, y))
ULPGATE_BINARY(fmin, bf16, __hmin(x, y))
ULPGATE_BINARY(fmax, f16, __hmax(x, y))
ULPGATE_BINARY(fmax, bf16, __hmax(x, y))
#if CUDART_VERSION >= 12080
ULPGATE_UNARY(tanh, f16, htanh(x))
ULPGATE_UNARY(tanh, bf16, htanh(x))
#endif
#endif

}  // namespace

#if ULPGATE_HAS_HIP_BF16
namespace hip_bf16 {
namespace {

ULPGATE_HIP_BF16_VARIANT(add, bf16, bf16, (bf16 x, bf16 y), x + y)
ULPGATE_HIP_BF16_VARIANT(sub, bf16, bf16, (bf16 x, bf16 y), x - y)
ULPGATE_HIP_BF16_VARIANT(mul, bf16, bf16, (bf16 x, bf16 y), (x * y))
ULPGATE_HIP_BF16_VARIANT(div, bf16, bf16, (bf16 x, bf16 y), x / y)
ULPGATE_HALF_FUNCTIONS(bf16)
ULPGATE_BINARY(fmin, bf16, __hmin(x, y))
ULPGATE_BINARY(fmax, bf16, __hmax(x, y))
// The releases that have this type have these too.
ULPGATE_BINARY(fmin, f16, __hmin(x, y))
ULPGATE_BINARY(fmax, f16, __hmax(x, y))

}  // namespace
}  // namespace hip_bf16
#endif

}  // namespace ulpgate::kernels
