// Where ulpgate's own files are: beside the program and the library, in a build tree and in an installation
// alike.
#pragma once

#include <filesystem>
#include <string>

#include "harness/backend/platform.hpp"

namespace ulpgate::harness {

// The file that holds this code, with its links resolved: the ulpgate program, or libulpgate in another one.
const std::filesystem::path& own_file();

inline std::filesystem::path installed(const std::string& name) { return own_file().parent_path() / name; }
inline std::filesystem::path installed_budgets() { return installed("budgets"); }
inline std::filesystem::path installed_backend(const std::string& platform) {
  return installed("backends") / platform;
}
// The faulty kernels of `ulpgate selftest`.
inline std::filesystem::path installed_selftest(const std::string& platform) {
  return installed("selftest") / platform;
}
// What `ulpgate build` builds from.
inline std::filesystem::path installed_sources() { return installed("source"); }

}  // namespace ulpgate::harness
