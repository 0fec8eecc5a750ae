// AMD GPUs, through the HIP runtime.
#pragma once

#include <hip/hip_runtime.h>
#include <unistd.h>

#include <cstdint>
#include <string>
#include <utility>

#include "backends/platforms/hip/kernel_driver.hpp"
#include "backends/platforms/hip/target.hpp"

#define ULPGATE_PLATFORM_HIP 1
#define ULPGATE_RUNTIME(name) hip##name
#define ULPGATE_KERNEL_PARAMETER

namespace ulpgate::platform {
__device__ inline void increment(std::uint64_t* counter) {
  atomicAdd(reinterpret_cast<unsigned long long*>(counter), 1ULL);
}
__device__ inline int warp_size() { return warpSize; }
__device__ inline bool any_lane(bool condition) { return __any(condition) != 0; }
__device__ inline std::uint64_t exchange(std::uint64_t value, int distance) {
  return __shfl_xor(value, distance);
}

// Before ROCm 7, every call of the runtime replaces its last error, even a call that succeeds. So a launch
// that failed would be forgotten at the next, and each thread keeps its first error here instead.
inline thread_local hipError_t first_error = hipSuccess;
inline void keep_last_error() {
  const hipError_t last = hipGetLastError();
  if (first_error == hipSuccess) first_error = last;
}
inline hipError_t take_error() {
  keep_last_error();
  return std::exchange(first_error, hipSuccess);
}
}  // namespace ulpgate::platform

#include "backends/platforms/gpu.hpp"

namespace ulpgate::platform {

constexpr const char* name = "hip";

inline void add_math_library_fact() {
  abi::add_fact("library.hip", std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR));
  if (const std::string release = ULPGATE_OCML_RELEASE; !release.empty())
    abi::add_fact("library.ocml", release);
}

inline std::string driver_version() {
  int code = 0;
  static_cast<void>(hipDriverGetVersion(&code));
  const std::string runtime = "HIP " + std::to_string(code / 10'000'000) + "." +
                              std::to_string(code / 100'000 % 100) + "." + std::to_string(code % 100'000);
  const std::string driver = amd::kernel_driver();
  return driver.empty() ? runtime : driver + ", " + runtime;
}

inline hipDeviceProp_t device_properties() {
  hipDeviceProp_t properties{};
  static_cast<void>(hipGetDeviceProperties(&properties, 0));
  return properties;
}

inline std::string device_name() { return device_properties().name; }

inline ulpgate_status open(const char* architecture, ulpgate_message* message) {
  int count = 0;
  const hipError_t counted = hipGetDeviceCount(&count);
  // Without a driver, the error differs from one release to the next.
  if (counted != hipSuccess && access("/dev/kfd", F_OK) != 0)
    return abi::answer(message, ULPGATE_UNSUPPORTED, "no AMD GPU driver is loaded");
  if (counted == hipErrorNoDevice) return abi::answer(message, ULPGATE_UNSUPPORTED, "no AMD GPU is visible");
  if (counted != hipSuccess) return check(counted, message);

  // The runtime aborts when it finds no code for the device, so this is settled by name, before any launch.
  const std::string device = device_properties().gcnArchName;
  if (!amd::any_runs_on(architecture, device))
    return refuse_architecture(message, architecture, "GPU is " + device,
                               std::string(amd::processor_of(device)));
  launch(1, Probe{});
  return finish(message);
}

}  // namespace ulpgate::platform
