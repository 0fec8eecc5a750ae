// Reads a file of checks. docs/check.md gives the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/check/check.hpp"
#include "numbers/limit.hpp"

namespace ulpgate::harness {

// A limit as a user gives it, by flags or in a file of checks.
struct GivenLimit {
  std::optional<double> max_ulp{};
  std::optional<double> max_steps{};
  std::optional<double> max_abs{};
  std::optional<double> max_rel{};
  bool allow_ftz = false;
};
enum class LimitSource : std::uint8_t { flags, file };

// Throws BadInput, which names the flag or the key.
Limit checked_limit(const GivenLimit& given, LimitSource source);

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
