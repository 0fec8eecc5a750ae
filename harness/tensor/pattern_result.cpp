#include "harness/tensor/pattern_result.hpp"

#include <fmt/format.h>

#include "harness/compare/conclusion.hpp"

namespace ulpgate::harness::tensor {

reports::CaseResult result_of_pattern(const Case& subject, const budgets::Budget& budget,
                                      const Guarded& output, const screen::Pattern& right) {
  const screen::PatternTally tally = output.compare(right);
  const budgets::Region region = budget.region_of(subject.signature, {});
  const auto judged = [&](Mismatch kind) {
    return verdict_on(budget.rule_for(region), {kind}, {0, not_a_number});
  };
  Tally outputs;
  outputs.add(judged(Mismatch::none), tally.compared - tally.different);
  outputs.add(judged(Mismatch::bits), tally.different - tally.unwritten);
  outputs.add(judged(Mismatch::unwritten), tally.unwritten);
  reports::CaseResult result = conclusion(
      subject.id, budget, {.regions = {{region, outputs}}, .broken_guards = output.broken_guards()});
  result.digest = fmt::format("{:016x}", tally.digest);

  reports::Observations& seen = result.observations;
  if (tally.different != 0)
    seen.locations.push_back(fmt::format("first element {} of {}", ~tally.first_inverted, tally.compared));
  if (tally.compared != static_cast<std::uint64_t>(output.length()))
    seen.harness_fault =
        fmt::format("the device compared {} of {} elements", tally.compared, output.length());
  return result;
}

}  // namespace ulpgate::harness::tensor
