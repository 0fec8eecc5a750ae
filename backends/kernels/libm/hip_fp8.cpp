// HIP's conversions to and from fp8. A GPU that converts in hardware has only the formats of its
// instructions: gfx942 has the FNUZ ones, and gfx1200 the OCP ones. On any other, HIP has all four, in
// software.
#include "backends/kernels/libm/hip_bf16.hpp"

#if ULPGATE_HAS_HIP_BF16
#include <hip/hip_fp8.h>

#include <atomic>

#include "backends/kernels/libm/fp8_carriers.hpp"

namespace ulpgate::kernels {

// An fp8 argument. HIP's own types cannot be named in the code for a GPU that lacks them.
template <class Fp8, ulpgate_type code>
struct HipFp8 : Encoded<code> {};
using e4m3 = HipFp8<__hip_fp8_e4m3, ULPGATE_E4M3>;
using e5m2 = HipFp8<__hip_fp8_e5m2, ULPGATE_E5M2>;
using e4m3fnuz = HipFp8<__hip_fp8_e4m3_fnuz, ULPGATE_E4M3FNUZ>;
using e5m2fnuz = HipFp8<__hip_fp8_e5m2_fnuz, ULPGATE_E5M2FNUZ>;

namespace hip_bf16 {
namespace {

using Format = __hip_fp8_interpretation_t;

// The answer is for the target that is being compiled, so only device code may ask.
template <Format format>
constexpr bool is_offered =
    format == __HIP_E4M3 || format == __HIP_E5M2 ? HIP_FP8_TYPE_OCP : HIP_FP8_TYPE_FNUZ;

template <Format format>
struct OfferReader {
  int* offered;

  ULPGATE_DEVICE void operator()(std::int64_t /*group*/, int lane) const {
    if (lane == 0) *offered = is_offered<format> ? 1 : 0;
  }
};

// A module may hold code for several GPUs, so the one that runs it is asked, once.
template <Format format>
ulpgate_status check_offer(ulpgate_message* message) {
  static std::atomic<int> known{-1};
  int offered = known;
  if (offered < 0) {
    int* on_device = nullptr;
    ulpgate_status status = platform::check(hipMalloc(&on_device, sizeof offered), message);
    if (status != ULPGATE_OK) return status;
    platform::launch(1, OfferReader<format>{on_device});
    status = platform::check(
        hipMemcpyAsync(&offered, on_device, sizeof offered, hipMemcpyDeviceToHost, hipStreamPerThread),
        message);
    if (status == ULPGATE_OK) status = platform::finish(message);
    static_cast<void>(hipFree(on_device));
    if (status != ULPGATE_OK) return status;
    known = offered;
  }
  return offered != 0
             ? ULPGATE_OK
             : abi::answer(message, ULPGATE_UNSUPPORTED, "HIP does not have this fp8 format on this GPU");
}

template <Format format, class Operation>
ulpgate_status run_if_offered(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_status offer = check_offer<format>(message);
  return offer == ULPGATE_OK ? Pointwise<Operation>::run(call, message) : offer;
}

// Where a format is not offered, its kernels are never launched, but must still compile.
template <Format format, class From>
ULPGATE_DEVICE unsigned narrowed(From x, __hip_saturation_t saturation) {
  if constexpr (!is_offered<format>) {
    return 0;
  } else if constexpr (std::is_same_v<From, f16>) {
    return __hip_cvt_halfraw_to_fp8(x, saturation, format);
  } else if constexpr (std::is_same_v<From, bf16>) {
    return __hip_cvt_bfloat16raw_to_fp8(x, saturation, format);
  } else if constexpr (std::is_same_v<From, f32>) {
    return __hip_cvt_float_to_fp8(x, saturation, format);
  } else {
    return __hip_cvt_double_to_fp8(x, saturation, format);
  }
}

template <class To, class Fp8, ulpgate_type code>
ULPGATE_DEVICE To widened(HipFp8<Fp8, code> x) {
  if constexpr (is_offered<Fp8::__default_interpret>) {
    Fp8 value;
    value.__x = x.bits;
    return value.operator To();
  } else {
    return To{};
  }
}

#define ULPGATE_FP8_ROW(name, From, Result, format, expression)                                  \
  struct to_##name##_##From {                                                                    \
    static ULPGATE_DEVICE Result apply(From x) { return (expression); }                          \
  };                                                                                             \
  const abi::KernelRegistration to_##name##_##From##_row("elementwise/libm/to_" #name "/" #From, \
                                                         run_if_offered<format, to_##name##_##From>);
#define ULPGATE_TO_FP8(name, format, From)                                                   \
  ULPGATE_FP8_ROW(name, From, f16, format, carried_##name(narrowed<format>(x, __HIP_NOSAT))) \
  ULPGATE_FP8_ROW(name##_saturating, From, f16, format, carried_##name(narrowed<format>(x, __HIP_SATFINITE)))
#define ULPGATE_FP8_ROWS(T)                                       \
  ULPGATE_TO_FP8(e4m3, __HIP_E4M3, T)                             \
  ULPGATE_TO_FP8(e5m2, __HIP_E5M2, T)                             \
  ULPGATE_TO_FP8(e4m3fnuz, __HIP_E4M3_FNUZ, T)                    \
  ULPGATE_TO_FP8(e5m2fnuz, __HIP_E5M2_FNUZ, T)                    \
  ULPGATE_FP8_ROW(T, e4m3, T, __HIP_E4M3, widened<T>(x))          \
  ULPGATE_FP8_ROW(T, e5m2, T, __HIP_E5M2, widened<T>(x))          \
  ULPGATE_FP8_ROW(T, e4m3fnuz, T, __HIP_E4M3_FNUZ, widened<T>(x)) \
  ULPGATE_FP8_ROW(T, e5m2fnuz, T, __HIP_E5M2_FNUZ, widened<T>(x))

ULPGATE_FP8_ROWS(f16)
ULPGATE_FP8_ROWS(bf16)
ULPGATE_FP8_ROWS(f32)
ULPGATE_FP8_ROWS(f64)

}  // namespace
}  // namespace hip_bf16
}  // namespace ulpgate::kernels
#endif
