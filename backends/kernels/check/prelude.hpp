// What comes before a user's headers and expressions.
#pragma once

#include <math.h>

#include <cmath>
#include <type_traits>

#include "backends/kernels/pointwise.hpp"

#if ULPGATE_PLATFORM_HOST
#include "backends/kernels/check/host_bf16.hpp"

// So that a header of device functions can be checked on the host as it is.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __host__
#define __device__
#define __forceinline__ inline
// NOLINTEND(bugprone-reserved-identifier)
#endif

// Not inside ulpgate's, whose names would hide the user's.
namespace ulpgate_check {

using ulpgate::kernels::bf16;
#if ULPGATE_HAS_F16
using ulpgate::kernels::f16;
#endif
using ulpgate::kernels::f32;
using ulpgate::kernels::f64;
using ulpgate::kernels::i32;

template <ulpgate_type code>
ULPGATE_DEVICE std::uint32_t f32_encoding_of(std::uint8_t bits);

// A value of a narrow type. It converts to the float that equals it.
template <ulpgate_type code>
struct Narrow {
  static constexpr ulpgate_type narrow_type_code = code;

  std::uint8_t bits;

  ULPGATE_DEVICE operator float() const {  // NOLINT(google-explicit-constructor)
    const std::uint32_t encoding = f32_encoding_of<code>(bits);
    float value = 0;
    __builtin_memcpy(&value, &encoding, sizeof value);
    return value;
  }
};

// Rounding a float here would do the work of the conversion under test.
template <class Result, class Value>
ULPGATE_DEVICE Result encoded_as(Value value) {
  static_assert(
      std::is_integral_v<Value> || sizeof(Value) == 1,
      "a narrow result is its encoding, as an integer or a one-byte object; for a float, give --result f32");
  Result result{};
  __builtin_memcpy(&result.bits, &value, 1);
  // An integer that no byte holds must not pass for its low byte.
  if constexpr (std::is_integral_v<Value> && sizeof(Value) > 1) {
    const auto whole = static_cast<long long>(value);
    if (whole < -128 || whole > 255) result.bits = static_cast<std::uint8_t>(~result.bits);
  }
  return result;
}

// The GPUs' 16-bit types convert only to float. That is exact, so the result is still rounded once.
template <class Result, class Value>
ULPGATE_DEVICE Result rounded_to(Value value) {
  if constexpr (std::is_same_v<Result, Value> || std::is_floating_point_v<Value>) {
    return static_cast<Result>(value);
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Result>(static_cast<double>(value));
  } else {
    static_assert(sizeof(Value) <= sizeof(float), "cast the expression to the result's type");
    return static_cast<Result>(static_cast<float>(value));
  }
}

// For a conversion to a narrow type whose result is the wider number that equals it.
template <class Result, class Value>
ULPGATE_DEVICE Result widened_to(Value value) {
  static_assert(!std::is_integral_v<Value>,
                "for a result that is an encoding, give its narrow type as --result");
  return rounded_to<Result>(value);
}

template <class Value>
Value attribute_of(const ulpgate_call& call, const char* name) {
  return *static_cast<const Value*>(ulpgate::abi::find_attribute(call, name)->values);
}

// A tensor operation's expression launches kernels of its own, on any stream.
inline ulpgate_status wait_for_users_kernels([[maybe_unused]] ulpgate_message* message) {
#if ULPGATE_PLATFORM_HOST
  return ULPGATE_OK;
#else
  const ulpgate_status launched = ulpgate::platform::check(ULPGATE_RUNTIME(GetLastError)(), message);
  return launched != ULPGATE_OK ? launched
                                : ulpgate::platform::check(ULPGATE_RUNTIME(DeviceSynchronize)(), message);
#endif
}

}  // namespace ulpgate_check
