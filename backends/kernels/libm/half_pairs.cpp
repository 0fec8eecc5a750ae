// What the GPUs offer for pairs of f16 and of bf16.
#include "backends/kernels/cuda_architecture.hpp"
#include "backends/kernels/libm/hip_bf16.hpp"
#include "backends/kernels/paired.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_PAIRED_FUNCTIONS(T, narrow, widen)          \
  ULPGATE_PAIRED_BINARY(add, T, __hadd2(x, y))              \
  ULPGATE_PAIRED_BINARY(sub, T, __hsub2(x, y))              \
  ULPGATE_PAIRED_BINARY(mul, T, __hmul2(x, y))              \
  ULPGATE_PAIRED_BINARY(div, T, __h2div(x, y))              \
  ULPGATE_PAIRED_UNARY(abs, T, __habs2(x))                  \
  ULPGATE_PAIRED_UNARY(sqrt, T, h2sqrt(x))                  \
  ULPGATE_PAIRED_UNARY(rsqrt, T, h2rsqrt(x))                \
  ULPGATE_PAIRED_UNARY(exp, T, h2exp(x))                    \
  ULPGATE_PAIRED_UNARY(exp2, T, h2exp2(x))                  \
  ULPGATE_PAIRED_UNARY(exp10, T, h2exp10(x))                \
  ULPGATE_PAIRED_UNARY(log, T, h2log(x))                    \
  ULPGATE_PAIRED_UNARY(log2, T, h2log2(x))                  \
  ULPGATE_PAIRED_UNARY(log10, T, h2log10(x))                \
  ULPGATE_PAIRED_UNARY(sin, T, h2sin(x))                    \
  ULPGATE_PAIRED_UNARY(cos, T, h2cos(x))                    \
  ULPGATE_PAIRED_UNARY(floor, T, h2floor(x))                \
  ULPGATE_PAIRED_UNARY(ceil, T, h2ceil(x))                  \
  ULPGATE_PAIRED_UNARY(trunc, T, h2trunc(x))                \
  ULPGATE_PAIRED_UNARY(rint, T, h2rint(x))                  \
  ULPGATE_PAIRED_ROWS(to_##T, T, f32, (f32x2 x), narrow(x)) \
  ULPGATE_PAIRED_ROWS(to_f32, f32, T, (T##x2 x), widen(x))

#define ULPGATE_PAIRED_EXTREMES(T)              \
  ULPGATE_PAIRED_BINARY(fmin, T, __hmin2(x, y)) \
  ULPGATE_PAIRED_BINARY(fmax, T, __hmax2(x, y))

namespace ulpgate::kernels {
namespace {

#if ULPGATE_PLATFORM_GPU
using f32x2 = float2;
using f16x2 = __half2;
ULPGATE_PAIRED_FUNCTIONS(f16, __float22half2_rn, __half22float2)
ULPGATE_PAIRED_ROWS(fma, f16, f16, (f16x2 x, f16x2 y, f16x2 z), __hfma2(x, y, z))
#endif

#if ULPGATE_PLATFORM_CUDA
using bf16x2 = __nv_bfloat162;
ULPGATE_PAIRED_FUNCTIONS(bf16, __float22bfloat162_rn, __bfloat1622float2)
ULPGATE_PAIRED_UNARY(rcp, f16, h2rcp(x))
ULPGATE_PAIRED_UNARY(rcp, bf16, h2rcp(x))
ULPGATE_PAIRED_EXTREMES(f16)
ULPGATE_PAIRED_EXTREMES(bf16)
#if CUDART_VERSION >= 12080
ULPGATE_PAIRED_UNARY(tanh, f16, h2tanh(x))
ULPGATE_PAIRED_UNARY(tanh, bf16, h2tanh(x))
#endif

struct fma_bf16_pair {
  static ULPGATE_DEVICE bf16x2 apply(bf16x2 x, [[maybe_unused]] bf16x2 y, [[maybe_unused]] bf16x2 z) {
    return ULPGATE_FROM_SM_80(__hfma2(x, y, z), x);
  }
};
const abi::KernelRegistration fma_bf16_low_row(
    ULPGATE_LIBRARY "/fma/bf16/low", run_if_offered<80, Paired<fma_bf16_pair, bf16, bf16>::run<Lane::low>>);
const abi::KernelRegistration fma_bf16_high_row(
    ULPGATE_LIBRARY "/fma/bf16/high", run_if_offered<80, Paired<fma_bf16_pair, bf16, bf16>::run<Lane::high>>);
#endif

}  // namespace

// Of HIP's two bfloat16 types, only __hip_bfloat16 has pairs.
#if ULPGATE_HAS_HIP_BF16
namespace hip_bf16 {
namespace {

using bf16x2 = __hip_bfloat162;
ULPGATE_PAIRED_FUNCTIONS(bf16, __float22bfloat162_rn, __bfloat1622float2)
ULPGATE_PAIRED_ROWS(fma, bf16, bf16, (bf16x2 x, bf16x2 y, bf16x2 z), __hfma2(x, y, z))
ULPGATE_PAIRED_EXTREMES(bf16)
ULPGATE_PAIRED_UNARY(rcp, bf16, h2rcp(x))
// ROCm 5.2 declares this too, but a call of it does not link.
ULPGATE_PAIRED_UNARY(rcp, f16, h2rcp(x))

}  // namespace
}  // namespace hip_bf16
#endif

}  // namespace ulpgate::kernels
