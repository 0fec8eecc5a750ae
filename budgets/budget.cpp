#include "budgets/budget.hpp"

#include <algorithm>
#include <iterator>

#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

// "packet/eigen/pexp/f32" and "elementwise/eigen/exp/f32/scalar" both call "elementwise/libm/exp/f32".
std::string forwarded_case(const std::string& case_id, const std::string& suite_and_library) {
  const std::size_t operation =
      case_id.find('/', case_id.find('/') + 1) + (case_id.starts_with("packet/") ? 2 : 1);
  const std::size_t end = case_id.find('/', case_id.find('/', operation) + 1);
  return suite_and_library + "/" + case_id.substr(operation, end - operation);
}

}  // namespace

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

bool Budget::has_promise_for(Region region) const {
  return region.promise != Region::none && entries[region.promise].is_a_promise();
}

std::vector<Entry> entries_for(const std::string& case_id, const Toolchain& toolchain,
                               const std::vector<Entry>& entries) {
  std::vector<Entry> found;
  for (const Entry& entry : entries) {
    if (!matches_any(entry.cases, case_id) || !entry.applies_to(toolchain)) continue;
    if (entry.forwards_to.empty()) {
      found.push_back(entry);
      continue;
    }
    const std::string callee = forwarded_case(case_id, entry.forwards_to);
    std::ranges::copy_if(entries, std::back_inserter(found), [&](const Entry& vendors) {
      return vendors.author == Author::shipped && !vendors.stands_in_for_a_promise() &&
             vendors.applies_to(toolchain) && matches_any(vendors.cases, callee);
    });
  }
  std::ranges::stable_partition(found, &Entry::stands_in_for_a_promise);
  return found;
}

Budget budget_from(const std::vector<Entry>& entries) {
  Budget budget;
  for (const Entry& entry : entries) {
    // A limit for every input leaves nothing of what came before it.
    if (entry.ranges.empty() && !entry.is_known_failure()) budget.entries.clear();
    budget.entries.push_back(entry);
  }
  return budget;
}

Budget budget_for(const std::string& case_id, const Toolchain& toolchain, const std::vector<Entry>& entries) {
  return budget_from(entries_for(case_id, toolchain, entries));
}

}  // namespace ulpgate::budgets
