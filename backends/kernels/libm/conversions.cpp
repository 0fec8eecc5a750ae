// Conversions between types, as a cast or the platform's own function makes them.
#include "backends/kernels/carriers.hpp"
#include "backends/kernels/libm/hip_bf16.hpp"
#include "backends/kernels/pointwise.hpp"

#if ULPGATE_PLATFORM_CUDA
#include <cuda_fp8.h>

#include "backends/kernels/libm/fp8_carriers.hpp"
#endif

#define ULPGATE_CONVERSION(name, From, Result, expression) \
  ULPGATE_KERNEL(to_##name##_##From, "elementwise/libm/to_" #name "/" #From, Result, (From x), expression)
#define ULPGATE_CAST(From, To) ULPGATE_CONVERSION(To, From, To, static_cast<To>(x))
#define ULPGATE_TO_INTEGER(From, name, Integer) \
  ULPGATE_CONVERSION(name, From, Carrier<From>, carried<Carrier<From>>(opaque(static_cast<Integer>(x))))
#define ULPGATE_TO_INTEGERS(From)           \
  ULPGATE_TO_INTEGER(From, i8, signed char) \
  ULPGATE_TO_INTEGER(From, i16, short)      \
  ULPGATE_TO_INTEGER(From, i32, int)        \
  ULPGATE_TO_INTEGER(From, u32, unsigned)   \
  ULPGATE_TO_INTEGER(From, i64, long long)
#define ULPGATE_HALF_CASTS(T) \
  ULPGATE_CAST(T, f32)        \
  ULPGATE_CAST(T, f64)        \
  ULPGATE_CAST(f32, T)        \
  ULPGATE_CAST(f64, T)        \
  ULPGATE_CAST(i32, T)        \
  ULPGATE_CAST(i64, T)        \
  ULPGATE_TO_INTEGERS(T)

namespace ulpgate::kernels {

#if ULPGATE_PLATFORM_CUDA
using e4m3 = __nv_fp8_e4m3;
using e5m2 = __nv_fp8_e5m2;
template <>
inline constexpr ulpgate_type type_code<e4m3> = ULPGATE_E4M3;
template <>
inline constexpr ulpgate_type type_code<e5m2> = ULPGATE_E5M2;
#endif

namespace {

// A new clang sees a cast to an integer and back, and only truncates the float. The conversion under test
// would then never run.
template <class Integer>
ULPGATE_DEVICE Integer opaque(Integer value) {
#ifdef __HIP_DEVICE_COMPILE__
  std::int64_t wide = value;
  asm("" : "+v"(wide));
  return static_cast<Integer>(wide);
#else
  return value;
#endif
}

ULPGATE_CAST(f32, f64)
ULPGATE_CAST(f64, f32)
ULPGATE_CAST(i32, f32)
ULPGATE_CAST(i32, f64)
ULPGATE_CAST(i64, f32)
ULPGATE_CAST(i64, f64)
ULPGATE_TO_INTEGERS(f32)
ULPGATE_TO_INTEGERS(f64)

#if ULPGATE_HAS_F16
ULPGATE_HALF_CASTS(f16)
#endif

#if ULPGATE_PLATFORM_HIP
// hip_bfloat16 converts only to and from float.
ULPGATE_CAST(f32, bf16)
ULPGATE_CAST(bf16, f32)
#endif

#if ULPGATE_PLATFORM_CUDA
ULPGATE_HALF_CASTS(bf16)
ULPGATE_CAST(f16, bf16)
ULPGATE_CAST(bf16, f16)

#define ULPGATE_TO_FP8(From, convert)                                                                 \
  ULPGATE_CONVERSION(e4m3, From, f16, carried_e4m3(convert(x, __NV_NOSAT, __NV_E4M3)))                \
  ULPGATE_CONVERSION(e5m2, From, f16, carried_e5m2(convert(x, __NV_NOSAT, __NV_E5M2)))                \
  ULPGATE_CONVERSION(e4m3_saturating, From, f16, carried_e4m3(convert(x, __NV_SATFINITE, __NV_E4M3))) \
  ULPGATE_CONVERSION(e5m2_saturating, From, f16, carried_e5m2(convert(x, __NV_SATFINITE, __NV_E5M2))) \
  ULPGATE_CAST(e4m3, From)                                                                            \
  ULPGATE_CAST(e5m2, From)

ULPGATE_TO_FP8(f16, __nv_cvt_halfraw_to_fp8)
ULPGATE_TO_FP8(bf16, __nv_cvt_bfloat16raw_to_fp8)
ULPGATE_TO_FP8(f32, __nv_cvt_float_to_fp8)
ULPGATE_TO_FP8(f64, __nv_cvt_double_to_fp8)
#endif

}  // namespace

#if ULPGATE_HAS_HIP_BF16
namespace hip_bf16 {
namespace {

ULPGATE_HIP_BF16_VARIANT(to_bf16, f32, bf16, (f32 x), static_cast<bf16>(x))
ULPGATE_HIP_BF16_VARIANT(to_f32, bf16, f32, (bf16 x), static_cast<f32>(x))
ULPGATE_CAST(f64, bf16)
ULPGATE_CAST(i32, bf16)
ULPGATE_TO_INTEGERS(bf16)

}  // namespace
}  // namespace hip_bf16
#endif

}  // namespace ulpgate::kernels
