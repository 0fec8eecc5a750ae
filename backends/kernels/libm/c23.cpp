// The functions of C23 that round, but for those that CUDA has too.
#include "backends/kernels/libm/rows.hpp"

#define ULPGATE_LIBRARY "elementwise/libm"

namespace ulpgate::kernels {

#if ULPGATE_PLATFORM_HIP
// HIP's math header leaves these out, but its math library, OCML, has them.
#define ULPGATE_OCML(name, T, parameters, arguments)              \
  extern "C" __device__ T __ocml_##name##_##T parameters;         \
  namespace {                                                     \
  ULPGATE_ROW(name, T, parameters, __ocml_##name##_##T arguments) \
  }
#define ULPGATE_OCML_FUNCTIONS(T)              \
  ULPGATE_OCML(tanpi, T, (T x), (x))           \
  ULPGATE_OCML(asinpi, T, (T x), (x))          \
  ULPGATE_OCML(acospi, T, (T x), (x))          \
  ULPGATE_OCML(atanpi, T, (T x), (x))          \
  ULPGATE_OCML(atan2pi, T, (T y, T x), (y, x)) \
  ULPGATE_OCML(powr, T, (T x, T y), (x, y))    \
  ULPGATE_OCML(rootn, T, (T x, i32 n), (x, n))
ULPGATE_OCML_FUNCTIONS(f32)
ULPGATE_OCML_FUNCTIONS(f64)
#endif

namespace {

#if !ULPGATE_PLATFORM_GPU && ULPGATE_GLIBC_SINCE(40)
ULPGATE_C_UNARY(exp2m1)
ULPGATE_C_UNARY(exp10m1)
ULPGATE_C_UNARY(log2p1)
ULPGATE_C_UNARY(log10p1)
ULPGATE_C_UNARY(logp1)
#endif
#if !ULPGATE_PLATFORM_GPU && ULPGATE_GLIBC_SINCE(41)
ULPGATE_C_UNARY(tanpi)
ULPGATE_C_UNARY(asinpi)
ULPGATE_C_UNARY(acospi)
ULPGATE_C_UNARY(atanpi)
ULPGATE_C_BINARY(atan2pi)
#endif
#if !ULPGATE_PLATFORM_GPU && ULPGATE_GLIBC_SINCE(42)
ULPGATE_C_BINARY(powr)
ULPGATE_C_WITH_INTEGER(pown)
ULPGATE_C_WITH_INTEGER(rootn)
ULPGATE_C_WITH_INTEGER(compoundn)
#endif

}  // namespace
}  // namespace ulpgate::kernels
