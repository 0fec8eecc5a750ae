// More of the math library's exact functions: those with an integer result or argument, and C23's.
#include "backends/kernels/integer_results.hpp"
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

#define ULPGATE_C_TO_INTEGER(name)                     \
  ULPGATE_UNARY(name, f32, carried<f32>(::name##f(x))) \
  ULPGATE_UNARY(name, f64, carried<f64>(::name(x)))

namespace ulpgate::kernels {
namespace {

ULPGATE_C_UNARY(fabs)
ULPGATE_C_UNARY(nearbyint)
ULPGATE_C_WITH_INTEGER(scalbn)
ULPGATE_C_WITH_INTEGER(scalbln)
ULPGATE_C_TO_INTEGER(lrint)
ULPGATE_C_TO_INTEGER(llrint)
ULPGATE_C_TO_INTEGER(lround)
ULPGATE_C_TO_INTEGER(llround)
ULPGATE_UNARY(ilogb, f32, carried_ilogb(x, ::ilogbf(x)))
ULPGATE_UNARY(ilogb, f64, carried_ilogb(x, ::ilogb(x)))
ULPGATE_UNARY(rcp, f32, 1 / x)
ULPGATE_UNARY(rcp, f64, 1 / x)

#if ULPGATE_PLATFORM_GPU
ULPGATE_BINARY(fdivide, f32, ::fdividef(x, y))
#endif
#if !ULPGATE_PLATFORM_GPU && ULPGATE_GLIBC_SINCE(25)
ULPGATE_C_UNARY(roundeven)
ULPGATE_C_UNARY(nextup)
ULPGATE_C_UNARY(nextdown)
ULPGATE_UNARY(llogb, f32, carried_ilogb(x, ::llogbf(x)))
ULPGATE_UNARY(llogb, f64, carried_ilogb(x, ::llogb(x)))
#endif
#if !ULPGATE_PLATFORM_GPU && ULPGATE_GLIBC_SINCE(35)
ULPGATE_C_BINARY(fmaximum)
ULPGATE_C_BINARY(fminimum)
ULPGATE_C_BINARY(fmaximum_num)
ULPGATE_C_BINARY(fminimum_num)
ULPGATE_C_BINARY(fmaximum_mag)
ULPGATE_C_BINARY(fminimum_mag)
ULPGATE_C_BINARY(fmaximum_mag_num)
ULPGATE_C_BINARY(fminimum_mag_num)
#endif

}  // namespace
}  // namespace ulpgate::kernels
