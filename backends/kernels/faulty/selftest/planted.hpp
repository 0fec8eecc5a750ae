// The kernels of this folder are sound until the environment's ULPGATE_FAULT names a fault. They use
// arithmetic alone, and no math library. suites/selftest says how each fault must be diagnosed.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "platform.hpp"

namespace ulpgate::kernels {

// The variable may hold several names, with spaces between them.
inline bool is_planted(const std::string& fault) {
  const char* names = std::getenv("ULPGATE_FAULT");
  return names != nullptr && (" " + std::string(names) + " ").find(" " + fault + " ") != std::string::npos;
}

// Offers a case's sound kernel, or the one that has a planted fault.
struct Twins {
  using Run = decltype(ulpgate_kernel::run);
  struct Faulty {
    const char* fault;
    Run run;
  };

  Twins(const char* id, Run sound, std::initializer_list<Faulty> faults) {
    Run chosen = sound;
    for (const Faulty& each : faults) chosen = is_planted(each.fault) ? each.run : chosen;
    static_cast<void>(abi::KernelRegistration(id, chosen));
  }
};

template <class Work>
struct EachItem {
  Work work;
  std::int64_t count;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::int64_t item = group * platform::group_size + lane;
    if (item < count) work(item);
  }
};

// Calls work(item) on the device, with one thread for each item.
template <class Work>
ulpgate_status for_each_item(std::int64_t count, const Work& work, ulpgate_message* message) {
  platform::launch((count + platform::group_size - 1) / platform::group_size, EachItem<Work>{work, count});
  return platform::finish(message);
}

}  // namespace ulpgate::kernels
