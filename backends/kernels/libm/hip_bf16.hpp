// HIP's second bfloat16 type, __hip_bfloat16, which has math functions and more conversions. The ids that
// hip_bfloat16 has are for that type, so this one's end in /hip_bf16 there. Elsewhere it has the plain ids.
#pragma once

#include "backends/kernels/pointwise.hpp"

// Earlier releases have only parts of it.
#if ULPGATE_PLATFORM_HIP && HIP_VERSION >= 60300000
#define ULPGATE_HAS_HIP_BF16 1
#include <hip/hip_bf16.h>

namespace ulpgate::kernels {

template <>
inline constexpr ulpgate_type type_code<__hip_bfloat16> = ULPGATE_BF16;

namespace hip_bf16 {
using bf16 = __hip_bfloat16;
}

}  // namespace ulpgate::kernels

#define ULPGATE_HIP_BF16_VARIANT(operation, T, Result, parameters, expression)                          \
  ULPGATE_KERNEL(operation##_##T##_hip_bf16, "elementwise/libm/" #operation "/" #T "/hip_bf16", Result, \
                 parameters, expression)
#endif
