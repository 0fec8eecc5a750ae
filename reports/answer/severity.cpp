#include "reports/answer/severity.hpp"

#include <algorithm>

#include "reports/compare.hpp"
#include "reports/compare/conditions.hpp"
#include "reports/compare/over_limit.hpp"

namespace ulpgate::reports {
namespace {

bool breaks_promise_to_repeat(const CaseResult& result) {
  return result.tensor && result.tensor->repeatable == false && result.budget &&
         result.budget->arithmetic.repeatable;
}

// What the cells show of the outputs that are over their limit. Nothing if they cannot be compared.
std::optional<Comparison> change_over_limit(const CaseChange& change, const Diff& diff) {
  if (!diff.has_comparable_results(change)) return std::nullopt;
  const CaseResult& before = *change.before;
  const CaseResult& after = *change.after;
  if (!before.cells || !after.cells || before.cells->grid != after.cells->grid) return std::nullopt;
  const std::optional<Changes>& inputs = change.comparison.inputs;
  const bool no_mismatch_moved = inputs && inputs->undecided == 0 && !has_new_mismatch(change.comparison);
  return compare_over_limit(before, after, diff.slack, no_mismatch_moved).outcome();
}

// For a case that ran on both sides, and is worse or incomparable, but does not newly fail.
SeverityFinding severity_of_doubt_or_growth(const CaseChange& change, const Diff& diff) {
  const CaseResult& before = *change.before;
  const CaseResult& after = *change.after;
  const std::string& reason = change.comparison.reason;
  const bool is_worse = change.comparison.change == Change::worse;
  const bool is_over = inputs_over_limit(after.figures) != 0;
  const bool fails = fails_by_itself(after, diff.after);
  const auto unproven = [&](const char* why) {
    return SeverityFinding{Severity::unproven, reason + why, change.comparison.errors};
  };

  if (const std::optional<Comparison> over = change_over_limit(change, diff)) {
    if (over->change == Change::worse) return {Severity::broken, over->reason, over->errors};
    if (over->change == Change::incomparable) return {Severity::unproven, over->reason};
    if (is_worse && is_over && inputs_over_limit(before.figures) == 0)
      return {Severity::broken, "it now has a known failure: " + after.reason};
  } else if (is_worse && (is_over || fails)) {
    return {Severity::broken, reason, change.comparison.errors};
  }
  if (!ask_the_same(before, after)) return unproven("");
  if (diff.has_comparable_results(change) && unjudged_in(after) > unjudged_in(before))
    return unproven(is_worse ? "; and more inputs are undecided" : "");
  if (!is_worse) {
    if (is_over || fails) return unproven("; it is over its limit, and may be so by more");
    if (partly_lacks_limit(after)) return unproven("; it has inputs with no limit");
    return {Severity::none, reason};
  }
  if (fails && !is_over) return unproven("; it failed before too");
  if (diff.has_comparable_results(change) ? may_be_worse_without_limit(before, after, diff.slack)
                                          : partly_lacks_limit(after))
    return unproven("; it has inputs with no limit");
  // An upgrade can leave a library's observed limits behind, and the floor is thousands of times wider.
  if (is_held_to_the_floor(after) && !is_held_to_the_floor(before))
    return unproven("; its old limit no longer applies, and only the floor does");
  return {Severity::within_budget, reason, change.comparison.errors};
}

}  // namespace

// New mismatches come first in the list, so none is missing from it.
bool has_new_mismatch(const Comparison& comparison) {
  return comparison.inputs && std::ranges::any_of(comparison.inputs->worst, [](const ChangedInput& input) {
           return input.before.mismatch.empty() && !input.after.mismatch.empty();
         });
}

bool fails_by_itself(const CaseResult& result, const Report& run) {
  if (result.status != Status::fail || !result.ran()) return false;
  return run.options.baseline.empty() || result.figures.failed != 0 ||
         result.figures.mismatches.contains("overrun") || breaks_promise_to_repeat(result) ||
         std::ranges::any_of(result.regions, &RegionResult::over_share);
}

bool is_held_to_the_floor(const CaseResult& result) {
  return std::ranges::any_of(result.all_regions(), [](const RegionResult& region) {
    return region.budget && region.budget->basis == budgets::Basis::floor;
  });
}

SeverityFinding severity_of(const CaseChange& change, const Diff& diff) {
  if (change.emulated_severity) return *change.emulated_severity;
  const Change kind = change.comparison.change;
  const std::string& reason = change.comparison.reason;
  if (kind == Change::removed || !change.after) return {Severity::unproven, reason};
  const CaseResult& after = *change.after;
  const CaseResult* before = change.before ? &*change.before : nullptr;
  const bool was_error = before != nullptr && before->status == Status::error;
  if (after.status == Status::error) {
    if (!was_error) return {Severity::broken, "it is now an error: " + after.reason};
    const bool is_the_same = kind == Change::identical || (!before->ran() && before->reason == after.reason);
    return {is_the_same ? Severity::none : Severity::unproven, reason};
  }

  if (change.newly_over_limit) return {Severity::broken, reason, change.comparison.errors};

  // The same bits can newly fail under other limits, and that is no break. But they are of one call only.
  const bool may_be_its_fault =
      kind != Change::identical ||
      (breaks_promise_to_repeat(after) && before != nullptr && !breaks_promise_to_repeat(*before));
  if (may_be_its_fault && fails_by_itself(after, diff.after) &&
      (before == nullptr || !fails_by_itself(*before, diff.before))) {
    const std::optional<Comparison> over = change_over_limit(change, diff);
    if (over && over->change == Change::worse) return {Severity::broken, over->reason, over->errors};
    return {Severity::broken, "it now fails: " + after.reason};
  }
  if (kind != Change::worse && kind != Change::incomparable) return {Severity::none, reason};
  if (before == nullptr || !before->ran()) return {Severity::none, reason};
  return severity_of_doubt_or_growth(change, diff);
}

}  // namespace ulpgate::reports
