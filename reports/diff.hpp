// Two runs, case by case.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

struct ToolchainChange {
  std::string what;
  std::string before;
  std::string after;
};

struct CaseChange {
  std::string id;
  Comparison comparison;
  std::optional<CaseResult> before;
  std::optional<CaseResult> after;
};

struct Diff {
  std::string version;
  std::vector<ToolchainChange> toolchain;
  Report before;  // without their cases
  Report after;
  double slack = 0;
  std::vector<Change> fail_on;
  std::vector<CaseChange> cases;

  std::size_t count(Change change) const;
  bool fails_on(Change change) const;
  bool is_complete() const { return before.complete && after.complete; }
  bool is_green() const;
};

using Document = std::variant<Report, Diff>;

std::vector<ToolchainChange> toolchain_changes(const Report& before, const Report& after);
// What shows that two reports are not of one run, as "seed (0 and 1), budgets"; empty if nothing does.
std::string differences_between_runs(const Report& one, const Report& other);

// In the order of the new run, and then what only the old has. A case that neither tried is left out.
Diff diff_of(Report before, Report after, double slack);

}  // namespace ulpgate::reports
