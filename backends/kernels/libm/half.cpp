// What each platform offers in f16 and bf16.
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
}  // namespace ulpgate::kernels
