// Which libraries a module would load if it were a program of its own, and whose they are.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace ulpgate::harness {

// The file for each name, or an empty one if it was not found.
using Libraries = std::map<std::string, std::string>;

// With the libraries that those need in turn, and those that are preloaded. None of their code is run.
// Throws std::system_error.
Libraries libraries_needed_by(const std::filesystem::path& module);
// By LD_PRELOAD or /etc/ld.so.preload, with what they need, but for the system's runtimes.
const Libraries& preloaded_libraries();
// Those of `needed` that are neither preloaded, nor the system's runtimes, nor part of a GPU's runtime.
Libraries linked_libraries(Libraries needed);

bool has_gpu_runtime(const Libraries& libraries);
// The libraries of C, C++ and the compilers, which a whole process shares. The system's libm is among them.
bool is_system_runtime(const std::filesystem::path& file);
// Whether its functions may be what a kernel computes with, as against memory, threads and strings.
bool may_hold_arithmetic(const std::filesystem::path& file);

}  // namespace ulpgate::harness
