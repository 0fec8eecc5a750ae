// Arithmetic and conversions in a named rounding mode.
#include <cfenv>
#include <cmath>

#include "backends/kernels/pointwise.hpp"

#define ULPGATE_ROUNDED_ID(operation, T, mode) "elementwise/intrinsic/" #operation "/" #T "/" #mode

namespace ulpgate::kernels {
namespace {

#if ULPGATE_PLATFORM_GPU

#define ULPGATE_ROUNDED_TO(Result, operation, T, mode, parameters, intrinsic, expression)              \
  ULPGATE_KERNEL(operation##_##T##_##mode, ULPGATE_ROUNDED_ID(operation, T, mode), Result, parameters, \
                 intrinsic)

#else

// The host has one set of instructions and a mode register.
constexpr int rn = FE_TONEAREST;
constexpr int rz = FE_TOWARDZERO;
constexpr int ru = FE_UPWARD;
constexpr int rd = FE_DOWNWARD;

template <class Operation, int mode>
ulpgate_status run_in_mode(const ulpgate_call* call, ulpgate_message* message) {
  // Through a pointer that the compiler cannot see into, so no arithmetic moves across the change of mode.
  const volatile auto run = Pointwise<Operation>::run;
  const int before = std::fegetround();
  std::fesetround(mode);
  const ulpgate_status status = run(call, message);
  std::fesetround(before);
  return status;
}

#define ULPGATE_ROUNDED_TO(Result, operation, T, mode, parameters, intrinsic, expression)              \
  struct operation##_##T##_##mode {                                                                    \
    static Result apply parameters { return (expression); }                                            \
  };                                                                                                   \
  const abi::KernelRegistration operation##_##T##_##mode##_row(ULPGATE_ROUNDED_ID(operation, T, mode), \
                                                               run_in_mode<operation##_##T##_##mode, mode>);

#endif

#define ULPGATE_ROUNDED(operation, T, ...) ULPGATE_ROUNDED_TO(T, operation, T, __VA_ARGS__)
#define ULPGATE_ARITHMETIC(T, prefix, fused, mode)                                        \
  ULPGATE_ROUNDED(add, T, mode, (T x, T y), prefix##add_##mode(x, y), x + y)              \
  ULPGATE_ROUNDED(sub, T, mode, (T x, T y), prefix##sub_##mode(x, y), x - y)              \
  ULPGATE_ROUNDED(mul, T, mode, (T x, T y), prefix##mul_##mode(x, y), (x * y))            \
  ULPGATE_ROUNDED(div, T, mode, (T x, T y), prefix##div_##mode(x, y), x / y)              \
  ULPGATE_ROUNDED(fma, T, mode, (T x, T y, T z), fused##mode(x, y, z), std::fma(x, y, z)) \
  ULPGATE_ROUNDED(rcp, T, mode, (T x), prefix##rcp_##mode(x), 1 / x)                      \
  ULPGATE_ROUNDED(sqrt, T, mode, (T x), prefix##sqrt_##mode(x), std::sqrt(x))
#define ULPGATE_MODE(mode)                    \
  ULPGATE_ARITHMETIC(f32, __f, __fmaf_, mode) \
  ULPGATE_ARITHMETIC(f64, __d, __fma_, mode)

#define ULPGATE_CONVERSIONS(To, From, intrinsic)                                             \
  ULPGATE_ROUNDED_TO(To, to_##To, From, rn, (From x), intrinsic##_rn(x), static_cast<To>(x)) \
  ULPGATE_ROUNDED_TO(To, to_##To, From, rz, (From x), intrinsic##_rz(x), static_cast<To>(x)) \
  ULPGATE_ROUNDED_TO(To, to_##To, From, ru, (From x), intrinsic##_ru(x), static_cast<To>(x)) \
  ULPGATE_ROUNDED_TO(To, to_##To, From, rd, (From x), intrinsic##_rd(x), static_cast<To>(x))

ULPGATE_MODE(rn)
ULPGATE_CONVERSIONS(f32, f64, __double2float)
#if ULPGATE_HAS_F16
ULPGATE_CONVERSIONS(f16, f32, __float2half)
#endif
#if ULPGATE_PLATFORM_CUDA
ULPGATE_CONVERSIONS(bf16, f32, __float2bfloat16)
#endif

// AMD's device library marks the directed modes unavailable.
#if !ULPGATE_PLATFORM_HIP
ULPGATE_MODE(rz)
ULPGATE_MODE(ru)
ULPGATE_MODE(rd)
#endif

#if ULPGATE_PLATFORM_GPU
ULPGATE_KERNEL(rsqrt_f32_rn, ULPGATE_ROUNDED_ID(rsqrt, f32, rn), f32, (f32 x), __frsqrt_rn(x))
#endif

}  // namespace
}  // namespace ulpgate::kernels
