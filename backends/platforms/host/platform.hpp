// The host as a device. A launch runs on the calling thread, in groups of one lane; the harness brings the
// threads, so each works in its own cache.
#pragma once

#include <algorithm>
#include <cstdint>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

#include "backends/abi/module.hpp"

#define ULPGATE_PLATFORM_HOST 1
#define ULPGATE_DEVICE inline __attribute__((always_inline))
#define ULPGATE_DEVICE_COLD __attribute__((noinline))
#define ULPGATE_UNROLL
#define ULPGATE_NO_UNROLL

namespace ulpgate::platform {

constexpr const char* name = "host";
constexpr int group_size = 1;
// How many elements a lane takes at a time: enough for the compiler to vectorise over.
constexpr int batch_size = 128;

inline void add_math_library_fact() {
#ifdef __GLIBC__
  abi::add_fact("library.glibc", gnu_get_libc_version());  // as loaded, not as built against
#endif
}

inline ulpgate_status open(const char* /*architecture*/, ulpgate_message* message) {
#ifdef __AVX2__
  if (!__builtin_cpu_supports("avx2")) {
    return abi::answer(message, ULPGATE_FAULT, "this CPU has no AVX2; rebuild with -DULPGATE_HOST_AVX2=OFF");
  }
#endif
  static_cast<void>(message);
  return ULPGATE_OK;
}

// Calls body(group, lane) for every lane of every group.
template <class Body>
void launch(std::int64_t groups, const Body& body) {
  for (std::int64_t group = 0; group < groups; ++group) body(group, 0);
}

inline ulpgate_status finish(ulpgate_message* /*message*/) { return ULPGATE_OK; }

// Returns the earlier value.
inline std::uint64_t add(std::uint64_t* total, std::uint64_t amount) { return (*total += amount) - amount; }
inline void increment(std::uint64_t* counter) { ++*counter; }
inline void raise(std::uint64_t* highest, std::uint64_t value) { *highest = std::max(*highest, value); }

// Whether the condition holds in any of the lanes that run in step.
inline bool any_lane(bool condition) { return condition; }

// As `add` and `raise`, but faster, where all the lanes of a group call together.
inline void add_together(std::uint64_t* total, std::uint64_t amount) { add(total, amount); }
inline void raise_together(std::uint64_t* highest, std::uint64_t value) { raise(highest, value); }

}  // namespace ulpgate::platform
