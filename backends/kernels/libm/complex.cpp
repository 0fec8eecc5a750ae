// C's complex functions, as the platform's complex type has them.
#include "backends/kernels/complex_types.hpp"
#include "backends/kernels/pointwise.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

namespace ulpgate::kernels {
namespace {

#define ULPGATE_COMPLEX(T, Part)                                           \
  ULPGATE_BINARY(add, T, x + y)                                            \
  ULPGATE_BINARY(sub, T, x - y)                                            \
  ULPGATE_BINARY(mul, T, (x * y))                                          \
  ULPGATE_BINARY(div, T, x / y)                                            \
  ULPGATE_KERNEL(abs_##T, ULPGATE_LIBRARY "/abs/" #T, Part, (T x), abs(x)) \
  ULPGATE_UNARY(sqrt, T, sqrt(x))                                          \
  ULPGATE_UNARY(exp, T, exp(x))                                            \
  ULPGATE_UNARY(log, T, log(x))                                            \
  ULPGATE_UNARY(sin, T, sin(x))                                            \
  ULPGATE_UNARY(cos, T, cos(x))                                            \
  ULPGATE_UNARY(tan, T, tan(x))                                            \
  ULPGATE_UNARY(sinh, T, sinh(x))                                          \
  ULPGATE_UNARY(cosh, T, cosh(x))                                          \
  ULPGATE_UNARY(tanh, T, tanh(x))                                          \
  ULPGATE_UNARY(asin, T, asin(x))                                          \
  ULPGATE_UNARY(acos, T, acos(x))                                          \
  ULPGATE_UNARY(atan, T, atan(x))                                          \
  ULPGATE_UNARY(asinh, T, asinh(x))                                        \
  ULPGATE_UNARY(acosh, T, acosh(x))                                        \
  ULPGATE_UNARY(atanh, T, atanh(x))                                        \
  ULPGATE_UNARY(proj, T, proj(x))                                          \
  ULPGATE_UNARY(conj, T, conj(x))                                          \
  ULPGATE_BINARY(pow, T, pow(x, y))                                        \
  ULPGATE_KERNEL(arg_##T, ULPGATE_LIBRARY "/arg/" #T, Part, (T x), arg(x))

ULPGATE_COMPLEX(c64, f32)
ULPGATE_COMPLEX(c128, f64)

}  // namespace
}  // namespace ulpgate::kernels
