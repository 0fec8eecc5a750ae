// Runs one kernel, on a grid of groups of threads.
#pragma once

#include "emulator/code_object.hpp"
#include "emulator/control.hpp"

namespace ulpgate::emulator {

// HIP's dim3.
struct Extent {
  u32 x = 1;
  u32 y = 1;
  u32 z = 1;

  u64 count() const { return u64{x} * y * z; }
};

constexpr u32 most_shared_bytes = 65536;

struct Launch {
  Extent groups;
  Extent threads;                    // of each group
  void* const* arguments = nullptr;  // a pointer to each
  u32 more_shared_bytes = 0;
  Model model = Model::nearest;
  // A GPU starts the groups in no fixed order. This is for the kernels whose results may depend on that.
  bool starts_last_group_first = false;
  // A group that takes more is taken to be endless. This many take some ten seconds.
  u64 most_instructions = u64{1} << 30;
};

// Returns the `approximations` of all its waves. Throws Fault.
u32 run_kernel(const Kernel& kernel, const Launch& launch, const Blocks& blocks);

}  // namespace ulpgate::emulator
