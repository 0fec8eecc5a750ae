// Reads a file of checks. docs/check.md gives the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/check/check.hpp"
#include "numbers/limit.hpp"

namespace ulpgate::harness {

struct ListedCheck {
  Check check;
  Limit limit{};
};

// Paths in a file are from its own folder; here they are from the working one.
struct CheckList {
  std::vector<std::string> includes;
  std::vector<std::string> include_dirs;
  std::string flags;
  std::vector<ListedCheck> checks;
};

// Throws BadInput, naming the file, the entry and the key.
CheckList read_checks(const std::filesystem::path& path);

}  // namespace ulpgate::harness
