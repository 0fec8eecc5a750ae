// Scratch memory for one call of a CUDA library.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace ulpgate::kernels {

// cudaFreeAsync gives it back. By default the runtime's pool returns all its idle memory to the driver
// whenever a stream is waited for, and then each call maps memory anew. That takes far longer than a small
// reduction, so the pool is told to keep some.
inline cudaError_t allocate_scratch(void** memory, std::size_t bytes) {
  static const cudaError_t of_setting = [] {
    std::uint64_t kept_bytes = 64 << 20;
    int device = 0;
    cudaMemPool_t pool = nullptr;
    cudaError_t error = cudaGetDevice(&device);
    if (error == cudaSuccess) error = cudaDeviceGetDefaultMemPool(&pool, device);
    return error == cudaSuccess ? cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes)
                                : error;
  }();
  return of_setting == cudaSuccess ? cudaMallocAsync(memory, bytes, cudaStreamPerThread) : of_setting;
}

}  // namespace ulpgate::kernels
