// The 16-bit types that this platform's kernels compute in.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace ulpgate::kernels {

#define ULPGATE_HAS_F16 1
#define ULPGATE_HAS_BF16 1
using f16 = __half;
using bf16 = __nv_bfloat16;

}  // namespace ulpgate::kernels
