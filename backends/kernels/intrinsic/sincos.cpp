// The GPU's fast sine and cosine in one call.
#include "backends/kernels/two_results.hpp"

#define ULPGATE_LIBRARY "elementwise/intrinsic"

namespace ulpgate::kernels {
namespace {

#if ULPGATE_PLATFORM_GPU
ULPGATE_SINE_AND_COSINE(sincos, f32, __sincosf)
#endif

}  // namespace
}  // namespace ulpgate::kernels
