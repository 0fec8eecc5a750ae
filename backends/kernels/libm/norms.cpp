// The GPUs' functions for the length of a vector, and for its reciprocal.
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_C_TERNARY(name)                  \
  ULPGATE_TERNARY(name, f32, ::name##f(x, y, z)) \
  ULPGATE_TERNARY(name, f64, ::name(x, y, z))
#define ULPGATE_OF_FOUR(name, T, expression) ULPGATE_ROW(name, T, (T x, T y, T z, T w), expression)
#define ULPGATE_C_OF_FOUR(name)                     \
  ULPGATE_OF_FOUR(name, f32, ::name##f(x, y, z, w)) \
  ULPGATE_OF_FOUR(name, f64, ::name(x, y, z, w))
// These take an array of any length, and are tried with four elements.
#define ULPGATE_C_OF_AN_ARRAY(name)                                                 \
  ULPGATE_OF_FOUR(name, f32, (::name##f(4, std::array<f32, 4>{x, y, z, w}.data()))) \
  ULPGATE_OF_FOUR(name, f64, (::name(4, std::array<f64, 4>{x, y, z, w}.data())))

namespace ulpgate::kernels {
namespace {

#if ULPGATE_PLATFORM_GPU
ULPGATE_C_BINARY(rhypot)
ULPGATE_C_TERNARY(norm3d)
ULPGATE_C_TERNARY(rnorm3d)
ULPGATE_C_OF_FOUR(norm4d)
ULPGATE_C_OF_FOUR(rnorm4d)
ULPGATE_C_OF_AN_ARRAY(norm)
ULPGATE_C_OF_AN_ARRAY(rnorm)
#endif

}  // namespace
}  // namespace ulpgate::kernels
