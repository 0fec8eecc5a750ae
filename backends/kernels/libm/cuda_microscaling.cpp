// CUDA's conversions to and from the microscaling types: fp6, fp4, and e8m0, which holds their scales. They
// came with CUDA 12.8.
#include "backends/kernels/pointwise.hpp"

#if ULPGATE_PLATFORM_CUDA && __has_include(<cuda_fp4.h>)
// NVIDIA's header names a parameter that it does not use, and nvcc does not take it for a system header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <cuda_fp4.h>
#pragma GCC diagnostic pop
#include <cuda_fp6.h>
#include <cuda_fp8.h>

namespace ulpgate::kernels {
namespace {

using e2m3 = Encoded<ULPGATE_E2M3>;
using e3m2 = Encoded<ULPGATE_E3M2>;
using e2m1 = Encoded<ULPGATE_E2M1>;
using e8m0 = Encoded<ULPGATE_E8M0>;

template <class To, class CudasType>
ULPGATE_DEVICE To widened(std::uint8_t bits) {
  CudasType value;
  value.__x = bits;
  return value.operator To();
}

#define ULPGATE_NARROWING(name, From, suffix, variant, Result, encoding)                             \
  ULPGATE_KERNEL(to_##name##_##From##suffix, "elementwise/libm/to_" #name "/" #From variant, Result, \
                 (From x), Result{encoding})
#define ULPGATE_WIDENING(To, From, CudasType)                                          \
  ULPGATE_KERNEL(to_##To##_##From, "elementwise/libm/to_" #To "/" #From, To, (From x), \
                 (widened<To, CudasType>(x.bits)))

#define ULPGATE_ELEMENT_ROWS(T, Narrow, convert, format, CudasType)                   \
  ULPGATE_NARROWING(Narrow, T, , "", Narrow, convert(x, format, cudaRoundNearest))    \
  ULPGATE_NARROWING(Narrow, T, _rz, "/rz", Narrow, convert(x, format, cudaRoundZero)) \
  ULPGATE_WIDENING(T, Narrow, CudasType)
#define ULPGATE_ELEMENTS(T, cudas_name)                                                   \
  ULPGATE_ELEMENT_ROWS(T, e2m3, __nv_cvt_##cudas_name##_to_fp6, __NV_E2M3, __nv_fp6_e2m3) \
  ULPGATE_ELEMENT_ROWS(T, e3m2, __nv_cvt_##cudas_name##_to_fp6, __NV_E3M2, __nv_fp6_e3m2) \
  ULPGATE_ELEMENT_ROWS(T, e2m1, __nv_cvt_##cudas_name##_to_fp4, __NV_E2M1, __nv_fp4_e2m1) \
  ULPGATE_WIDENING(T, e8m0, __nv_fp8_e8m0)
#define ULPGATE_SCALES(T, convert)                                                                   \
  ULPGATE_NARROWING(e8m0, T, _rz, "/rz", e8m0, convert(x, __NV_NOSAT, cudaRoundZero))                \
  ULPGATE_NARROWING(e8m0, T, _ru, "/ru", e8m0, convert(x, __NV_NOSAT, cudaRoundPosInf))              \
  ULPGATE_NARROWING(e8m0_saturating, T, _rz, "/rz", e8m0, convert(x, __NV_SATFINITE, cudaRoundZero)) \
  ULPGATE_NARROWING(e8m0_saturating, T, _ru, "/ru", e8m0, convert(x, __NV_SATFINITE, cudaRoundPosInf))

ULPGATE_ELEMENTS(f16, halfraw)
ULPGATE_ELEMENTS(bf16, bfloat16raw)
ULPGATE_ELEMENTS(f32, float)
ULPGATE_ELEMENTS(f64, double)
ULPGATE_SCALES(bf16, __nv_cvt_bfloat16raw_to_e8m0)
ULPGATE_SCALES(f32, __nv_cvt_float_to_e8m0)
ULPGATE_SCALES(f64, __nv_cvt_double_to_e8m0)

}  // namespace
}  // namespace ulpgate::kernels
#endif
