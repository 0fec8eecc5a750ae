// Each platform's own types, under the names that case ids use.
#pragma once

#include <cstdint>
#include <type_traits>

#include "half_types.hpp"
#include "platform.hpp"

namespace ulpgate::kernels {

using f32 = float;
using f64 = double;
using i32 = std::int32_t;
using i64 = long long;

// An element of a narrow type, as its encoding. The platforms' own types differ with the release and the GPU.
template <ulpgate_type code>
struct Encoded {
  static constexpr ulpgate_type narrow_type_code = code;

  std::uint8_t bits;
};

template <class T, class = void>
inline constexpr ulpgate_type type_code = -1;
template <class T>
inline constexpr ulpgate_type type_code<T, std::void_t<decltype(T::narrow_type_code)>> = T::narrow_type_code;
template <>
inline constexpr ulpgate_type type_code<f32> = ULPGATE_F32;
template <>
inline constexpr ulpgate_type type_code<f64> = ULPGATE_F64;
template <>
inline constexpr ulpgate_type type_code<i32> = ULPGATE_I32;
template <>
inline constexpr ulpgate_type type_code<i64> = ULPGATE_I64;
#if ULPGATE_HAS_F16
template <>
inline constexpr ulpgate_type type_code<f16> = ULPGATE_F16;
#endif
#if ULPGATE_HAS_BF16
template <>
inline constexpr ulpgate_type type_code<bf16> = ULPGATE_BF16;
#endif

}  // namespace ulpgate::kernels
