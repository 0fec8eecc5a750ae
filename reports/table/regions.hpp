// The inputs of a case that share one bound, and how to describe them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports::table {

// A budget's entries overlap, and the later one wins. So the inputs of an entry are those in its ranges, less
// those of the later entries.
struct InputSet {
  std::string checked_range;  // what --range confined a user's own case to, as it was typed
  std::vector<budgets::Range> ranges;
  std::vector<std::vector<budgets::Range>> less;
};
bool are_the_same(const InputSet& a, const InputSet& b);

struct InputSetLabel {
  std::string text;  // "all", "|x| ≥ 8", "x outside [0.5, 2]", "elsewhere"
  // Whether it means "what the other rows leave", and so depends on which report's rows those are.
  bool is_relative = false;
};
// A tensor's ranges are of the number of terms in a sum.
InputSetLabel label_of(const InputSet& inputs, bool is_tensor);

// A report has a region for each pair of a limit and a known failure. This joins those with the same limit.
struct BoundRegion {
  InputSet inputs;
  std::optional<budgets::Entry> budget;
  Figures figures;
};
// The entry that wins comes first. A case that did not run has none.
std::vector<BoundRegion> bound_regions(const CaseResult& result);

}  // namespace ulpgate::reports::table
