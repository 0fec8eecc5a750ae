// Runs a build tool, and notes every path that it or any of its children looks at or writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/build/file_state.hpp"

namespace ulpgate::harness {

// A command, with all the programs that it started.
struct TracedCommand {
  // As each was just before the first look at it. Paths that led nowhere are here too.
  std::map<std::string, FileState> looked_at;
  std::set<std::string> written;
  bool succeeded = false;
};

struct Trace {
  bool succeeded = false;
  // None if any call may have been missed, as under a debugger or where the system forbids ptrace.
  std::vector<TracedCommand> commands;
};

enum class Grouping : std::uint8_t {
  whole,            // the tool is one command
  by_shell_command  // each command that the tool gives to /bin/sh is one, and the tool itself is left out
};

// The tool's output goes to the file descriptor `output`. An interrupt ends it, and no process of it outlives
// this call. It gets a TMPDIR of its own, which `environment` must not set. Throws Unavailable and
// std::system_error.
Trace run_traced(std::vector<std::string> words, std::vector<std::string> environment,
                 const std::filesystem::path& working_folder, Grouping grouping, int output);

}  // namespace ulpgate::harness
