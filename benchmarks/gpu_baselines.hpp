// The baselines of an NVIDIA GPU's figures, which baselines.cu computes.
#pragma once

namespace ulpgate::benchmarks {

// Needs nvcc on the PATH.
void time_gpu_baselines();

}  // namespace ulpgate::benchmarks
