// The math library's Bessel functions of any integer order, and its power with an integer exponent.
#include "backends/kernels/libm/rows.hpp"

namespace ulpgate::kernels {
namespace {

#define ULPGATE_LIBRARY "special/libm"
ULPGATE_ROW(jn, f32, (i32 n, f32 x), ::jnf(n, x))
ULPGATE_ROW(jn, f64, (i32 n, f64 x), ::jn(n, x))
ULPGATE_ROW(yn, f32, (i32 n, f32 x), ::ynf(n, x))
ULPGATE_ROW(yn, f64, (i32 n, f64 x), ::yn(n, x))
#undef ULPGATE_LIBRARY

#define ULPGATE_LIBRARY "elementwise/libm"
#if ULPGATE_PLATFORM_HIP
ULPGATE_ROW(pown, f32, (f32 x, i32 n), ::powif(x, n))
ULPGATE_ROW(pown, f64, (f64 x, i32 n), ::powi(x, n))
#endif

}  // namespace
}  // namespace ulpgate::kernels
