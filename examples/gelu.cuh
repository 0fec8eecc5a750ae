// GELU, as kernels write it. The functions are for CUDA, HIP and the host alike.
#pragma once

#include <cmath>

// erfc keeps the negative tail, where 1 + erf would cancel. GELU tends to 0 at -inf, but the product there
// would be -inf * 0, which is NaN.
__device__ inline float gelu_erfc(float x) {
  if (x == -INFINITY) return -0.0f;
  return 0.5f * x * erfcf(-0.70710678f * x);
}

// The usual fast form. Its error is small beside x, but not beside the result where x is negative.
__device__ inline float gelu_fast(float x) {
  if (x == -INFINITY) return -0.0f;
  return 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}
