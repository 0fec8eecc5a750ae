// The 16-bit types that this platform's kernels compute in.
#pragma once

#include "platform.hpp"
// After the runtime's own header.
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

namespace ulpgate::kernels {

#define ULPGATE_HAS_F16 1
#define ULPGATE_HAS_BF16 1
using f16 = __half;
using bf16 = hip_bfloat16;

}  // namespace ulpgate::kernels
