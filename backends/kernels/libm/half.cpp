// What each platform offers in f16 and bf16.
#include "backends/kernels/cuda_architecture.hpp"
#include "backends/kernels/libm/hip_bf16.hpp"
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_HALF_FUNCTIONS(T)    \
  ULPGATE_UNARY(abs, T, __habs(x))   \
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
  ULPGATE_UNARY(rint, T, hrint(x))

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
ULPGATE_TERNARY(fma, f16, __hfma(x, y, z))
#endif

#if ULPGATE_PLATFORM_CUDA
ULPGATE_HALF_FUNCTIONS(bf16)
ULPGATE_UNARY(rcp, f16, hrcp(x))
ULPGATE_UNARY(rcp, bf16, hrcp(x))
ULPGATE_BINARY(fmin, f16, __hmin(x, y))
ULPGATE_BINARY(fmin, bf16, __hmin(x, y))
ULPGATE_BINARY(fmax, f16, __hmax(x, y))
ULPGATE_BINARY(fmax, bf16, __hmax(x, y))
#if CUDART_VERSION >= 12080
ULPGATE_UNARY(tanh, f16, htanh(x))
ULPGATE_UNARY(tanh, bf16, htanh(x))
#endif

struct fma_bf16 {
  static ULPGATE_DEVICE bf16 apply(bf16 x, [[maybe_unused]] bf16 y, [[maybe_unused]] bf16 z) {
    return ULPGATE_FROM_SM_80(__hfma(x, y, z), x);
  }
};
const abi::KernelRegistration fma_bf16_row(ULPGATE_LIBRARY "/fma/bf16",
                                           run_if_offered<80, Pointwise<fma_bf16>::run>);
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
ULPGATE_TERNARY(fma, bf16, __hfma(x, y, z))
ULPGATE_BINARY(fmin, bf16, __hmin(x, y))
ULPGATE_BINARY(fmax, bf16, __hmax(x, y))
ULPGATE_UNARY(rcp, bf16, hrcp(x))
// The releases that have this type have these too. ROCm 5.2 declares hrcp, but a call of it does not link.
ULPGATE_UNARY(rcp, f16, hrcp(x))
ULPGATE_BINARY(fmin, f16, __hmin(x, y))
ULPGATE_BINARY(fmax, f16, __hmax(x, y))

}  // namespace
}  // namespace hip_bf16
#endif

}  // namespace ulpgate::kernels
