#include "reports/compare/conditions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "budgets/json.hpp"

namespace ulpgate::reports {
namespace {

// Without the keys that say where it comes from, which change no verdict on an input.
std::string limit_text(const std::optional<budgets::Entry>& entry) {
  auto terms = budgets::terms_to_json(entry.value_or(budgets::Entry{}));
  for (const char* key : {"source", "known_failure", "basis"}) terms.erase(key);
  return terms.dump();
}

struct LimitsInUse {
  std::set<std::string> promises;
  std::set<std::string> known_failures;
  bool allow_ftz = false;
  bool bit_exact = false;

  explicit LimitsInUse(const CaseResult& result) {
    for (const RegionResult& region : result.all_regions()) {
      promises.insert(limit_text(region.budget));
      if (region.known_failure) known_failures.insert(limit_text(region.known_failure));
      allow_ftz = allow_ftz || (region.budget && region.budget->limit.allow_ftz);
      bit_exact = bit_exact || (region.budget && region.budget->limit.bit_exact);
    }
  }
};

Conditions conditions_of_limits(const CaseResult& before, const CaseResult& after, double slack) {
  const LimitsInUse then(before);
  const LimitsInUse now(after);
  Conditions conditions{.slack = slack};
  conditions.same_promises = then.promises == now.promises;
  conditions.same_limits = conditions.same_promises && then.known_failures == now.known_failures;
  conditions.same_fault_kinds =
      then.allow_ftz == now.allow_ftz && (conditions.same_limits || !(then.bit_exact || now.bit_exact));
  return conditions;
}

// Cells go by the first argument, so another argument that is not finite lies in a finite cell.
std::uint64_t edges_left_out(const CaseResult& result) {
  const std::vector<Sample>& worst = result.figures.worst;
  const bool has_one_argument = !worst.empty() && worst.front().args.size() == 1;
  return count_in(result.left_out, "singular") +
         (has_one_argument ? 0 : count_in(result.left_out, "non_finite"));
}

}  // namespace

Conditions conditions_of(const CaseResult& before, const CaseResult& after, double slack) {
  Conditions conditions = conditions_of_limits(before, after, slack);
  conditions.skips_non_finite =
      count_in(before.left_out, "non_finite") != count_in(after.left_out, "non_finite");
  conditions.new_edges = excess_of(edges_left_out(before), edges_left_out(after));
  conditions.newly_decided = excess_of(unjudged_in(before), unjudged_in(after));
  return conditions;
}

Conditions conditions_of_sample(const CaseResult& before, const CaseResult& sample, double slack) {
  Conditions conditions = conditions_of_limits(before, sample, slack);
  conditions.is_sample = true;
  conditions.newly_decided = unjudged_in(before);
  // The counts of what was left out cannot be compared here. A report that counts steps by cell left out only
  // what the sample leaves out too.
  if (!before.cells || !before.cells->steps) {
    conditions.skips_non_finite = before.left_out.contains("non_finite");
    conditions.new_edges = edges_left_out(before);
  }
  return conditions;
}

std::uint64_t unjudged_in(const CaseResult& result) {
  return result.figures.undecided + result.figures.out_of_reach + count_in(result.left_out, "unscreened");
}

}  // namespace ulpgate::reports
