// What CUDA and HIP share. The including platform defines ULPGATE_RUNTIME(Name), its spelling of a runtime
// name, `warp_size`, `exchange`, `any_lane` and `increment`. host/platform.hpp says what each function does.
// It also defines `keep_last_error`, to follow a call whose error is not looked at, and `take_error`, which
// returns and clears what was kept.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "backends/abi/module.hpp"

#define ULPGATE_PLATFORM_GPU 1
#define ULPGATE_DEVICE __device__ __forceinline__
#define ULPGATE_DEVICE_COLD __device__ __attribute__((noinline))
#define ULPGATE_UNROLL _Pragma("unroll")
#define ULPGATE_NO_UNROLL _Pragma("unroll 1")

namespace ulpgate::platform {

constexpr int group_size = 256;
// Independent loads that each lane keeps in flight.
constexpr int batch_size = 4;

inline ulpgate_status check(ULPGATE_RUNTIME(Error_t) error, ulpgate_message* message) {
  if (error == ULPGATE_RUNTIME(Success)) return ULPGATE_OK;
  static_cast<void>(take_error());  // or the next call would report it again
  const bool out_of_memory = error == ULPGATE_RUNTIME(ErrorMemoryAllocation);
  return abi::answer(message, out_of_memory ? ULPGATE_OUT_OF_MEMORY : ULPGATE_FAULT,
                     ULPGATE_RUNTIME(GetErrorString)(error));
}

// For a GPU that can run none of the module's code. `needed` is what to build for instead.
inline ulpgate_status refuse_architecture(ulpgate_message* message, const std::string& built_for,
                                          const std::string& what_gpu_is, const std::string& needed) {
  return abi::answer(message, ULPGATE_FAULT,
                     "it was built for " + built_for + ", but the " + what_gpu_is + "; rebuild for " +
                         needed + " with scripts/build or `ulpgate build`, and a compiler that knows it");
}

// Without the second bound, a screen's rare slow path would claim 128 registers and halve the occupancy.
template <class Body>
__global__ __launch_bounds__(group_size, 4) void run_body(const ULPGATE_KERNEL_PARAMETER Body body) {
  body(static_cast<std::int64_t>(blockIdx.x), static_cast<int>(threadIdx.x));
}

// Each host thread has its own stream, so one thread's memory-bound kernel overlaps another's arithmetic.
template <class Body>
void launch(std::int64_t groups, const Body& body) {
  if (groups == 0) return;
  run_body<<<static_cast<unsigned>(groups), group_size, 0, ULPGATE_RUNTIME(StreamPerThread)>>>(body);
  keep_last_error();
}

inline ulpgate_status finish(ulpgate_message* message) {
  const ulpgate_status launched = check(take_error(), message);
  if (launched != ULPGATE_OK) return launched;
  return check(ULPGATE_RUNTIME(StreamSynchronize)(ULPGATE_RUNTIME(StreamPerThread)), message);
}

ULPGATE_DEVICE std::uint64_t add(std::uint64_t* total, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(total), amount);
}

ULPGATE_DEVICE void raise(std::uint64_t* highest, std::uint64_t value) {
  // A stale read is only ever too low, and spares nearly every atomic.
  if (value > *highest) atomicMax(reinterpret_cast<unsigned long long*>(highest), value);
}

ULPGATE_DEVICE void add_together(std::uint64_t* total, std::uint64_t amount) {
  if (!any_lane(amount != 0)) return;
  for (int distance = warp_size() / 2; distance > 0; distance /= 2) amount += exchange(amount, distance);
  if (threadIdx.x % warp_size() == 0 && amount != 0) add(total, amount);
}

ULPGATE_DEVICE void raise_together(std::uint64_t* highest, std::uint64_t value) {
  for (int distance = warp_size() / 2; distance > 0; distance /= 2)
    value = std::max(value, exchange(value, distance));
  if (threadIdx.x % warp_size() == 0) raise(highest, value);
}

struct Probe {
  ULPGATE_DEVICE void operator()(std::int64_t /*group*/, int /*lane*/) const {}
};

}  // namespace ulpgate::platform
