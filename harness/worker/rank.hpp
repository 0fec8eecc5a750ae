// Where this process stands among those that srun or mpirun started, and which GPU is its own.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace ulpgate::harness {

struct Rank {
  std::uint64_t index = 0;  // from 0
  std::uint64_t count = 1;
  std::uint64_t on_node = 0;
  bool failure_ends_all = false;  // the launcher kills the others once one exits with an error
  bool through_a_script = false;  // which may not start this program on the other ranks
};

// None for a process that is alone. Throws BadInput.
std::optional<Rank> launched_rank();

// Calls `start` until it has started a worker that sees only this rank's GPU, and returns the name of that.
// A node's ranks take its GPUs in turn. `start` throws Unavailable.
std::string start_on_own_gpu(const Rank& rank, const std::function<void()>& start);

}  // namespace ulpgate::harness
