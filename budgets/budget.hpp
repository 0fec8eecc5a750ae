// The budget of one case on one backend.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "budgets/entry.hpp"
#include "screens/task.hpp"

namespace ulpgate::budgets {

// The inputs that fall under the same two entries, given by their places in the budget.
struct Region {
  static constexpr int none = -1;

  int promise = none;
  int known_failure = none;

  auto operator<=>(const Region&) const = default;
};

struct Budget {
  std::vector<Entry> entries;

  // The last promise that holds the point wins, with the last known failure that comes after it.
  Region region_of(const Signature& signature, const Point& point) const;
  Rule rule_for(Region region) const;
  // Whether a vendor or the user has said what holds there, if only that nothing does.
  bool has_promise_for(Region region) const;
};

// Those that apply, in the order in which they lie on each other: the floor and observed limits are under all
// the rest, wherever they were written.
std::vector<Entry> entries_for(const std::string& case_id, const Toolchain& toolchain,
                               const std::vector<Entry>& entries);
Budget budget_from(const std::vector<Entry>& entries);
// Both steps.
Budget budget_for(const std::string& case_id, const Toolchain& toolchain, const std::vector<Entry>& entries);

}  // namespace ulpgate::budgets
