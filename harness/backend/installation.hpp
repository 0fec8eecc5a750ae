// Where ulpgate's own files are: beside the program, in a build tree and in an installation alike.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ulpgate::harness {

inline std::filesystem::path program_path() { return std::filesystem::read_symlink("/proc/self/exe"); }
inline std::filesystem::path installed_budgets() { return program_path().parent_path() / "budgets"; }
inline std::filesystem::path installed_backend(const std::string& platform) {
  return program_path().parent_path() / "backends" / platform;
}
// The faulty kernels of `ulpgate selftest`.
inline std::filesystem::path installed_selftest(const std::string& platform) {
  return program_path().parent_path() / "selftest" / platform;
}
// What `ulpgate build` builds from.
inline std::filesystem::path installed_sources() { return program_path().parent_path() / "source"; }

// Built or not.
inline std::vector<std::string> platform_names() { return {ULPGATE_PLATFORMS}; }

}  // namespace ulpgate::harness
