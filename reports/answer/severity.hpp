// What a case's change means for its limits. docs/diffs.md gives the rules.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "reports/diff.hpp"

namespace ulpgate::reports {

enum class Severity : std::uint8_t {
  broken,         // it newly breaks its limit or is an error, or breaks it at more inputs or by more
  unproven,       // it may have done so, and nothing shows that it has not
  within_budget,  // it is worse, but only where it keeps its limit
  none,
};
constexpr std::array<std::string_view, 4> severity_names{"broken", "unproven", "within_budget", "none"};
constexpr std::string_view name_of(Severity severity) {
  return severity_names[static_cast<std::size_t>(severity)];
}

struct SeverityFinding {
  Severity severity = Severity::none;
  std::string reason;
  std::optional<ErrorPair> errors{};  // as in a Comparison
};

SeverityFinding severity_of(const CaseChange& change, const Diff& diff);

// Whether the outputs, seen side by side, have a mismatch at an input that had none.
bool has_new_mismatch(const Comparison& comparison);
// Whether the case fails by its own outputs, and not only since its run had a baseline.
bool fails_by_itself(const CaseResult& result, const Report& run);
// Whether some of its inputs have no limit but the floor.
bool is_held_to_the_floor(const CaseResult& result);

}  // namespace ulpgate::reports
