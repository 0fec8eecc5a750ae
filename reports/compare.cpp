#include "reports/compare.hpp"

#include <fmt/format.h>

#include "reports/compare/pointwise.hpp"
#include "reports/compare/range.hpp"
#include "reports/compare/tensors.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

bool have_the_same_bits(const CaseResult& before, const CaseResult& after) {
  return !after.digest.empty() && before.digest == after.digest &&
         (!before.tensor || !after.tensor || before.tensor->rounded_digest == after.tensor->rounded_digest);
}

// No digest shows these: a poison is a NaN like any other, and a guard is no output.
Differences compare_stray_writes(const CaseResult& before, const CaseResult& after) {
  const auto stray_writes = [](const CaseResult& result) {
    RangeFigures figures;
    for (const std::string kind : {"unwritten", "overrun"})
      figures.faults[kind + " mismatches"] = count_in(result.figures.mismatches, kind);
    return figures;
  };
  return compare_range("", stray_writes(before), stray_writes(after), {});
}

// Some failures show in no range: a search's find, a fill's moments, a sum that must repeat.
Differences find_new_failure(const CaseResult& before, const CaseResult& after, const Conditions& conditions,
                             bool same_bits) {
  Differences findings;
  // A status may also come from an earlier gate or from other rules, so the failing inputs are asked first.
  const bool newly_fails = (after.figures.failed != 0 && before.figures.failed == 0) ||
                           (after.tensor && after.is_red() && !before.is_red());
  if (!newly_fails) return findings;
  if (same_bits) {
    // The old run's search might have found this too, had the kernel been the same there.
    if (conditions.same_limits && before.search && after.search && after.cells &&
        after.cells->failed.empty()) {
      findings.add(Change::incomparable,
                   "its search found a failure at an input that the old run did not try");
    }
  } else if (conditions.same_limits && conditions.judged_alike()) {
    findings.add(Change::worse, "it now fails: " + after.reason, -1);
  } else if (!after.cells) {
    findings.add(Change::incomparable, "it now fails, with other bits and under other limits");
  }
  return findings;
}

Comparison compare_results(const CaseResult& before, const CaseResult& after, double slack,
                           bool no_mismatch_moved) {
  const Conditions conditions = conditions_of(before, after, slack);
  const bool tensors = before.tensor && after.tensor;
  const bool same_bits = have_the_same_bits(before, after);
  PointwiseFindings found;
  if (tensors) {
    found.findings = compare_tensors(before, after, conditions, same_bits);
  } else if (!same_bits) {
    found = compare_pointwise(before, after, conditions, no_mismatch_moved);
  }
  Differences& findings = found.findings;
  if (!same_bits || conditions.same_fault_kinds) findings.add(compare_lanes(before, after, conditions));
  if (!tensors || !is_erratic(before, after)) findings.add(compare_stray_writes(before, after));
  findings.add(find_new_failure(before, after, conditions, same_bits));
  if (!same_bits && unjudged_in(after) > unjudged_in(before))
    findings.add(Change::incomparable, fmt::format("{} inputs are undecided", unjudged_in(after)));

  Comparison comparison = findings.outcome();
  comparison.ranges = std::move(found.ranges);
  if (comparison.change != Change::changed) return comparison;
  if (same_bits) {
    comparison.change = Change::identical;
    if (before.status != after.status) comparison.reason = describe_new_status(before, after);
  } else if (tensors && !both_repeat(*before.tensor, *after.tensor)) {
    comparison.reason = "its sums do not repeat from run to run";
  }
  return comparison;
}

bool was_tried(const CaseResult* result) {
  return result != nullptr && (result->ran() || result->status == Status::error);
}

Comparison classify(const CaseResult* before, const CaseResult* after, bool same_options, double slack,
                    bool no_mismatch_moved) {
  if (!was_tried(before)) return {Change::added};
  if (!was_tried(after))
    return {Change::removed, after == nullptr ? "the new run does not have it" : after->reason};
  // An error can have outputs too, where too many of them were undecided.
  if (!before->ran()) return {Change::incomparable, "the old run's is an error: " + before->reason};
  if (after->status == Status::error &&
      (!after->ran() || (before->status != Status::error && !have_the_same_bits(*before, *after))))
    return {Change::worse, "it is now an error: " + after->reason};
  if (!ask_the_same(*before, *after)) {
    return {Change::incomparable, after->tensor ? "its truth, or its choice of shapes or data, is another"
                                                : "its truth or its range is another"};
  }
  if (had_the_same_inputs(*before, *after, same_options))
    return compare_results(*before, *after, slack, no_mismatch_moved);
  return {Change::incomparable,
          same_options ? "it ran on other inputs" : "it ran with another effort or seed"};
}

}  // namespace

std::optional<Comparison> compare(const CaseResult* before, const CaseResult* after, bool same_options,
                                  double slack, bool no_mismatch_moved) {
  if (!was_tried(before) && !was_tried(after)) return std::nullopt;
  Comparison comparison = classify(before, after, same_options, slack, no_mismatch_moved);
  if (before != nullptr && before->ran()) comparison.old_max_ulp = before->figures.max_ulp;
  if (after != nullptr && after->ran()) comparison.new_max_ulp = after->figures.max_ulp;
  return comparison;
}

Comparison compare_sample(const CaseResult& before, const CaseResult& sample, double slack) {
  const Conditions conditions = conditions_of_sample(before, sample, slack);
  const bool same_bits = before.cells && before.cells->quick && before.cells->quick->digest == sample.digest;
  Differences findings = compare_stray_writes(before, sample);
  if (before.tensor && sample.tensor) {
    findings.add(compare_unrelated_tensors(before, sample));
  } else if (!sample.cells && sample.figures.misrounded != 0) {
    findings.add(Change::incomparable, "it has wrong outputs");
  } else if (!same_bits) {
    findings.add(compare_pointwise(before, sample, conditions, false).findings);
  }
  if (sample.cells && outgrows_its_cells(sample)) findings.add(compare_lanes(before, sample, conditions));

  Comparison comparison = findings.outcome();
  if (comparison.change == Change::worse || comparison.change == Change::incomparable) return comparison;
  return {same_bits && sample.cells && !outgrows_its_cells(sample) ? Change::identical : Change::changed};
}

void find_regression_on_other_inputs(const CaseResult& before, const CaseResult& after, bool same_draw,
                                     double slack, Comparison& comparison) {
  Differences findings = before.tensor && after.tensor ? compare_unrelated_tensors(before, after)
                                                       : compare_unrelated_samples(before, after, slack);
  if (same_draw && !before.exhaustive && !after.exhaustive)
    findings.add(compare_with_added_inputs(before, after, slack));
  const Comparison found = findings.outcome();
  if (found.change != Change::worse) return;
  comparison.conclude_for_reason_of(Change::worse, found);
}

bool had_the_same_inputs(const CaseResult& before, const CaseResult& after, bool same_options) {
  // A sweep that left some inputs unscreened still tried them all.
  if (after.exhaustive && before.left_out.contains("unscreened")) return true;
  if (!before.input_digest.empty() || !after.input_digest.empty())
    return before.input_digest == after.input_digest;
  // How many of a formula's inputs are judged depends on the release.
  if (before.exhaustive || after.exhaustive) return before.exhaustive == after.exhaustive;
  return before.figures.inputs == after.figures.inputs && same_options;
}

std::string describe_new_status(const CaseResult& before, const CaseResult& after) {
  return fmt::format("its status went from {} to {} under other limits, rules or inputs",
                     name_of(before.status), name_of(after.status));
}

bool ask_the_same(const CaseResult& before, const CaseResult& after) {
  const auto question_of = [](const CaseResult& result) {
    auto fields = result.check;
    std::string text;
    for (const char* key : {"truth", "range", "at", "eps", "scale", "shapes", "layouts"})
      text += fields[key] + ";";
    std::erase(text, ' ');
    return text;
  };
  return question_of(before) == question_of(after);
}

bool has_undefined_results(const CaseResult& result) { return matches("elementwise/*/to_[iu]*", result.id); }

bool is_regression(const ComparedOutput& before, const ComparedOutput& after, double slack) {
  if (!before.mismatch.empty() || before.got == after.got) return false;
  return !after.mismatch.empty() || exceeds(after.ulp, before.ulp, slack);
}

}  // namespace ulpgate::reports
