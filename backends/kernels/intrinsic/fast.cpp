// The GPU's fast, approximate forms.
#include "backends/kernels/paired.hpp"

#define ULPGATE_LIBRARY "elementwise/intrinsic"

namespace ulpgate::kernels {
namespace {

#if ULPGATE_PLATFORM_GPU
ULPGATE_UNARY(exp, f32, __expf(x))
ULPGATE_UNARY(exp10, f32, __exp10f(x))
ULPGATE_UNARY(log, f32, __logf(x))
ULPGATE_UNARY(log2, f32, __log2f(x))
ULPGATE_UNARY(log10, f32, __log10f(x))
ULPGATE_UNARY(sin, f32, __sinf(x))
ULPGATE_UNARY(cos, f32, __cosf(x))
ULPGATE_UNARY(tan, f32, __tanf(x))
ULPGATE_BINARY(pow, f32, __powf(x, y))
ULPGATE_BINARY(div, f32, __fdividef(x, y))
#endif

#if ULPGATE_PLATFORM_CUDA && CUDART_VERSION >= 12080
ULPGATE_UNARY(tanh, f32, __tanhf(x))
ULPGATE_UNARY(tanh, f16, htanh_approx(x))
ULPGATE_UNARY(tanh, bf16, htanh_approx(x))
using f16x2 = __half2;
using bf16x2 = __nv_bfloat162;
ULPGATE_PAIRED_UNARY(tanh, f16, h2tanh_approx(x))
ULPGATE_PAIRED_UNARY(tanh, bf16, h2tanh_approx(x))
#endif

}  // namespace
}  // namespace ulpgate::kernels
