// Starts another program, with no shell between.
#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

namespace ulpgate::harness {

// Its standard output goes to standard error, and it gets each first file descriptor as the second. As a
// leader it has a process group of its own, to which its children belong. Returns errno, or 0.
int spawn(pid_t& pid, std::vector<std::string> words,
          const std::vector<std::pair<int, int>>& descriptors = {}, bool as_leader = false);

}  // namespace ulpgate::harness
