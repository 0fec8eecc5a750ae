// AMD GPUs, through the HIP runtime.
#pragma once

#include <hip/hip_runtime.h>
#include <unistd.h>

#include <cstdint>
#include <string>

#define ULPGATE_PLATFORM_HIP 1
#define ULPGATE_RUNTIME(name) hip##name
#define ULPGATE_KERNEL_PARAMETER

namespace ulpgate::platform {
__device__ inline void increment(std::uint64_t* counter) {
  atomicAdd(reinterpret_cast<unsigned long long*>(counter), 1ULL);
}
__device__ inline bool any_lane(bool condition) { return __any(condition) != 0; }
__device__ inline std::uint64_t exchange(std::uint64_t value, int distance) {
  return __shfl_xor(value, distance);
}
}  // namespace ulpgate::platform

#include "backends/platforms/gpu.hpp"

namespace ulpgate::platform {

constexpr const char* name = "hip";

inline void add_math_library_fact() {
  abi::add_fact("library.hip", std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR));
}

inline std::string driver_version() {
  int code = 0;
  static_cast<void>(hipDriverGetVersion(&code));
  return "HIP " + std::to_string(code);
}

inline hipDeviceProp_t device_properties() {
  hipDeviceProp_t properties{};
  static_cast<void>(hipGetDeviceProperties(&properties, 0));
  return properties;
}

inline std::string device_name() { return device_properties().name; }

inline ulpgate_status open(const char* architecture, ulpgate_message* message) {
  if (access("/dev/kfd", F_OK) != 0)
    return abi::answer(message, ULPGATE_UNSUPPORTED, "no AMD GPU driver is loaded");
  int count = 0;
  const hipError_t counted = hipGetDeviceCount(&count);
  if (counted == hipErrorNoDevice) return abi::answer(message, ULPGATE_UNSUPPORTED, "no AMD GPU is visible");
  if (counted != hipSuccess) return check(counted, message);

  // The runtime aborts when it finds no code for the device, so this is settled by name, before any launch.
  const std::string with_features = device_properties().gcnArchName;
  const std::string needed = with_features.substr(0, with_features.find(':'));
  if (std::string(architecture).find(needed) == std::string::npos) {
    return abi::answer(message, ULPGATE_FAULT,
                       std::string("it was built for ") + architecture + ", but the GPU is " + needed +
                           "; rebuild with -DULPGATE_HIP_ARCHITECTURES=" + needed);
  }
  launch(1, Probe{});
  return finish(message);
}

}  // namespace ulpgate::platform
