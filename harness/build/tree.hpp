// A CMake build tree that always ends up as a build from nothing would.
//
// Ninja alone cannot promise that. It compares dates, knows only the headers that were found, and does not
// know the compiler, the environment or what is linked. So the tools run traced, and the tree keeps a record
// of each step: every path outside the tree that the step looked at, whether or not anything was there, and
// every file that it made. Before the next build, each file is removed unless a step made it whose paths are
// all as they were. Ninja then has only to make what is missing.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ulpgate::harness {

// `configure` is the CMake command that sets the tree up. The files named in `kept` are the caller's, and are
// left alone. The tools write to the file descriptor `output`. Returns whether the build succeeded. Throws
// BadInput, Unavailable and Interrupted.
bool update_tree(const std::filesystem::path& tree, const std::vector<std::string>& configure,
                 const std::vector<std::string>& kept, int output);

}  // namespace ulpgate::harness
