// The system calls that take a path: how to have a traced process stop at them, and what it then asks for.
#pragma once

#include <linux/filter.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::harness {

enum class PathUse : std::uint8_t { asks, reads, runs, writes, reads_and_writes };

struct PathCall {
  std::string path;  // absolute, or empty if the call is about an open file
  PathUse use;
};

// A seccomp program that stops a process for its tracer at each such call, and lets all others run.
std::vector<sock_filter> filter_for_path_calls();

// The call at which that program has stopped the process. There is none if it cannot be understood, as that
// of a 32-bit program cannot.
std::optional<PathCall> path_call_of(pid_t process);

}  // namespace ulpgate::harness
