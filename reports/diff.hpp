// Two runs, case by case.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

struct ToolchainChange {
  std::string what;
  std::string before;
  std::string after;
};

// What a change means for a case's limits. reports/answer/severity.hpp finds it.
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

struct CaseChange {
  std::string id;
  Comparison comparison;
  std::optional<CaseResult> before;
  std::optional<CaseResult> after;
  // Of a case that was found worse: whether flushing to zero explains all that is. None if that is not known.
  std::optional<bool> only_flushing{};
  // Side by side, an input was seen to go over its limit, in a case that has other such inputs on both sides.
  bool newly_over_limit = false;
  // Where the two results above do not show it: the emulator's models differ, or only one side is emulated.
  std::optional<SeverityFinding> emulated_severity{};
};

struct Diff {
  std::string version;
  std::vector<ToolchainChange> toolchain;
  Report before;  // without their cases
  Report after;
  double slack = 0;
  std::vector<Change> fail_on;
  std::vector<CaseChange> cases;
  bool fail_on_broken = false;
  bool allow_ftz = false;  // what flushing alone explains is not worse

  std::size_t count(Change change) const;
  bool fails_on(Change change, Severity severity) const;
  // Whether both sides ran the case, on the same inputs and against the same truth.
  bool has_comparable_results(const CaseChange& change) const;
  // Whether the probes found that only the new backend flushes subnormals.
  bool newly_flushes() const;
  bool is_complete() const { return before.complete && after.complete; }
  bool is_green() const;
};

using Document = std::variant<Report, Diff>;

std::vector<ToolchainChange> toolchain_changes(const Report& before, const Report& after);
// What shows that two reports are not of one run, as "seed (0 and 1), budgets"; empty if nothing does.
std::string differences_between_runs(const Report& one, const Report& other);

// In the order of the new run, and then what only the old has. A case that neither tried is left out.
Diff diff_of(Report before, Report after, double slack, bool allow_ftz = false);

// For a case that is worse, where `rest` compares all that flushing does not explain. Notes whether anything
// of that is worse. With `allow_ftz`, only that counts.
void account_for_flushing(CaseChange& change, const Comparison& rest, bool allow_ftz);

}  // namespace ulpgate::reports
