// NVIDIA GPUs, through the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

#define ULPGATE_PLATFORM_CUDA 1
#define ULPGATE_RUNTIME(name) cuda##name
// Lets a kernel take the address of its parameter without copying it to each thread's stack.
#define ULPGATE_KERNEL_PARAMETER __grid_constant__

namespace ulpgate::platform {
// nvcc does not take `warpSize` for a constant, and would divide by it.
__device__ constexpr int warp_size() { return 32; }
// Lanes that name one counter share one atomic.
__device__ inline void increment(std::uint64_t* counter) {
  const unsigned alike = __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(counter));
  if (threadIdx.x % 32 + 1 == __ffs(alike))
    atomicAdd(reinterpret_cast<unsigned long long*>(counter), __popc(alike));
}
__device__ inline bool any_lane(bool condition) { return __any_sync(~0U, condition) != 0; }
__device__ inline std::uint64_t exchange(std::uint64_t value, int distance) {
  return __shfl_xor_sync(~0U, value, distance);
}

// CUDA keeps an error itself, until it is asked for it.
inline void keep_last_error() {}
inline cudaError_t take_error() { return cudaGetLastError(); }
}  // namespace ulpgate::platform

#include "backends/platforms/gpu.hpp"

namespace ulpgate::platform {

constexpr const char* name = "cuda";

inline std::string cuda_version(int code) {
  return std::to_string(code / 1000) + "." + std::to_string(code % 1000 / 10);
}

inline void add_math_library_fact() { abi::add_fact("library.cuda", cuda_version(CUDART_VERSION)); }

inline int driver_code() {
  int code = 0;
  cudaDriverGetVersion(&code);
  return code;
}

inline std::string driver_version() { return "CUDA " + cuda_version(driver_code()); }

inline cudaDeviceProp device_properties() {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, 0);
  return properties;
}

inline std::string device_name() { return device_properties().name; }

inline ulpgate_status open(const char* architecture, ulpgate_message* message) {
  if (driver_code() == 0) return abi::answer(message, ULPGATE_UNSUPPORTED, "no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted == cudaErrorNoDevice || counted == cudaErrorStubLibrary) {
    return abi::answer(message, ULPGATE_UNSUPPORTED, "no NVIDIA GPU is visible");
  }
  if (counted == cudaErrorInsufficientDriver) {
    return abi::answer(message, ULPGATE_FAULT,
                       "the driver is for " + driver_version() + ", too old for this backend's CUDA " +
                           cuda_version(CUDART_VERSION) + "; update it, or rebuild with an older toolkit");
  }
  if (counted != cudaSuccess) return check(counted, message);

  launch(1, Probe{});
  const cudaError_t probed = cudaPeekAtLastError();
  if (probed == cudaErrorNoKernelImageForDevice || probed == cudaErrorInvalidDeviceFunction) {
    const cudaDeviceProp device = device_properties();
    const std::string needed = std::to_string(device.major * 10 + device.minor);
    return refuse_architecture(message, architecture, device.name + (" is sm_" + needed), needed);
  }
  return finish(message);
}

}  // namespace ulpgate::platform
