// Each platform's own types, under the names that case ids use.
#pragma once

#include <cstdint>

#include "platform.hpp"

#if ULPGATE_PLATFORM_CUDA
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif ULPGATE_PLATFORM_HIP
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#endif

namespace ulpgate::kernels {

using f32 = float;
using f64 = double;
using i32 = std::int32_t;
using i64 = long long;

#if ULPGATE_PLATFORM_CUDA
#define ULPGATE_HAS_F16 1
#define ULPGATE_HAS_BF16 1
using f16 = __half;
using bf16 = __nv_bfloat16;
#elif ULPGATE_PLATFORM_HIP
#define ULPGATE_HAS_F16 1
#define ULPGATE_HAS_BF16 1
using f16 = __half;
using bf16 = hip_bfloat16;
#elif defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
#define ULPGATE_HAS_F16 1
using f16 = _Float16;
#endif

template <class T>
inline constexpr ulpgate_type type_code = -1;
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
