#include "budgets/budget.hpp"

#include "text/matching.hpp"

namespace ulpgate::budgets {

Region Budget::region_of(const Signature& signature, const Point& point) const {
  Region region;
  for (int i = static_cast<int>(entries.size()) - 1; i >= 0 && region.promise == Region::none; --i) {
    if (!entries[i].contains(signature, point)) continue;
    if (!entries[i].is_known_failure()) {
      region.promise = i;
    } else if (region.known_failure == Region::none) {
      region.known_failure = i;
    }
  }
  return region;
}

Rule Budget::rule_for(Region region) const {
  const auto limit_of = [&](int place) { return place == Region::none ? Limit{} : entries[place].limit; };
  return {limit_of(region.promise), limit_of(region.known_failure)};
}

Budget budget_for(const std::string& case_id, const Toolchain& toolchain, const std::vector<Entry>& entries) {
  Budget budget;
  for (const Entry& entry : entries) {
    if (!matches_any(entry.cases, case_id) || !entry.applies_to(toolchain)) continue;
    // A promise for every input leaves nothing of what came before it.
    if (entry.ranges.empty() && !entry.is_known_failure()) budget.entries.clear();
    budget.entries.push_back(entry);
  }
  return budget;
}

}  // namespace ulpgate::budgets
