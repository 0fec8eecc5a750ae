#include "reports/compare/mismatches.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace ulpgate::reports {
namespace {

// Whether every input that has a mismatch now had one before. Nothing if the reports cannot show it.
using IsSubset = std::optional<bool>;

// A write outside the output belongs to no input.
std::uint64_t mismatched_inputs(const Figures& figures) {
  return sum_of(figures.mismatches) + sum_of(figures.allowed_mismatches) -
         count_in(figures.mismatches, "overrun");
}

auto listed_mismatches(const CaseResult& result) {
  std::set<std::pair<std::vector<std::string>, std::string>> inputs;
  const auto add = [&](const Figures& figures) {
    for (const Sample& sample : figures.worst) {
      if (!sample.mismatch.empty() && sample.mismatch != "overrun")
        inputs.emplace(sample.eval_args, sample.check);
    }
  };
  add(result.figures);
  for (const RegionResult& region : result.regions) add(region.figures);
  return inputs;
}

// Where a case has only a few mismatches, they are all among its worst inputs.
IsSubset by_worst_inputs(const CaseResult& before, const CaseResult& after) {
  const auto then = listed_mismatches(before);
  const auto now = listed_mismatches(after);
  if (!std::ranges::includes(then, now)) {
    // What a search lists may be an input that the old run did not try.
    const bool is_sure = then.size() == mismatched_inputs(before.figures) && !after.search;
    return is_sure ? IsSubset(false) : std::nullopt;
  }
  return now.size() == mismatched_inputs(after.figures) ? IsSubset(true) : std::nullopt;
}

IsSubset by_keys(const Cells& before, const Cells& after, std::size_t cell, bool is_sample) {
  const auto is_all_mismatched = [&](const Cells& cells) {
    return std::ranges::find(cells.all_mismatched, cell) != cells.all_mismatched.end();
  };
  const std::uint64_t old_count = before.mismatches_in(cell);
  const std::uint64_t new_count = after.mismatches_in(cell);
  if (is_all_mismatched(before) || (is_all_mismatched(after) && !is_sample)) return true;
  if (!before.mismatch_keys.contains(cell) || !after.mismatch_keys.contains(cell)) return std::nullopt;

  const std::vector<std::uint64_t>& then = before.mismatch_keys.at(cell);
  const std::vector<std::uint64_t>& now = after.mismatch_keys.at(cell);
  if (then.size() == old_count && now.size() == new_count) {
    return std::ranges::all_of(now,
                               [&](std::uint64_t key) { return std::ranges::find(then, key) != then.end(); });
  }
  if (old_count != new_count || (is_sample && after.repeats_inputs)) return std::nullopt;
  const auto sum = [](const std::vector<std::uint64_t>& keys) {
    return std::reduce(keys.begin(), keys.end()) & Cells::key_mask;
  };
  return sum(then) == sum(now);
}

Differences findings_from(IsSubset is_subset, const std::string& place, const Conditions& conditions) {
  Differences findings;
  if (is_subset == true) return findings;
  if (is_subset == false && conditions.judged_alike() && conditions.same_fault_kinds) {
    findings.add(Change::worse, "an input that had no mismatch has one" + place, inf);
  } else {
    findings.add(Change::incomparable, "the reports cannot show that no mismatch is at a new input" + place);
  }
  return findings;
}

}  // namespace

Differences find_moved_mismatches(const std::string& place, const CaseResult& before, const CaseResult& after,
                                  std::size_t cell, const Conditions& conditions) {
  const std::uint64_t count = after.cells->mismatches_in(cell);
  const bool repeats = conditions.is_sample && after.cells->repeats_inputs;
  const std::uint64_t old_count = before.cells->mismatches_in(cell);
  if (count == 0 || old_count == 0 || (count > old_count && !repeats)) return {};
  IsSubset is_subset = by_keys(*before.cells, *after.cells, cell, conditions.is_sample);
  if (!is_subset.has_value()) is_subset = by_worst_inputs(before, after);
  // A sample seldom shows which of a sweep's mismatches it has, and that matters only where they fail.
  if (!is_subset.has_value() && conditions.is_sample && !after.cells->failed.contains(cell)) return {};
  return findings_from(is_subset, place, conditions);
}

Differences find_moved_mismatches(const CaseResult& before, const CaseResult& after,
                                  const Conditions& conditions) {
  const std::uint64_t count = mismatched_inputs(after.figures);
  if (count == 0 || count > mismatched_inputs(before.figures)) return {};
  if (mismatched_inputs(before.figures) == before.figures.inputs) return {};
  return findings_from(by_worst_inputs(before, after), "", conditions);
}

}  // namespace ulpgate::reports
