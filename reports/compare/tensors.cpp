#include "reports/compare/tensors.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reports/compare/mismatches.hpp"
#include "reports/compare/range.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {
namespace {

bool promises_to_repeat(const CaseResult& result) {
  return result.budget && result.budget->arithmetic.repeatable;
}

// A lucky order of summation shows more bits than there are, so unless the same sums were made, only crossing
// the declared width counts.
Differences compare_probes(const CaseResult& before, const CaseResult& after, bool same_sums) {
  Differences findings;
  const auto compare_probe = [&](const char* what, std::optional<int> Tensor::* probe, int declared) {
    constexpr int no_loss = 1000;
    const std::optional<int> then = *before.tensor.*probe;
    const std::optional<int> now = *after.tensor.*probe;
    if (then == now || !(same_sums || (then && now && (*then < declared) != (*now < declared)))) return;
    const auto text = [](std::optional<int> bits) { return bits ? std::to_string(*bits) : "all"; };
    findings.add(now.value_or(no_loss) < then.value_or(no_loss) ? Change::worse : Change::better,
                 fmt::format("{}: {} became {}", what, text(then), text(now)));
  };
  const budgets::Arithmetic declared = after.budget ? after.budget->arithmetic : budgets::Arithmetic{};
  compare_probe("bits kept of the inputs", &Tensor::input_bits, declared.input_bits);
  compare_probe("bits of the accumulator", &Tensor::accumulator_bits, declared.accumulator_bits);
  return findings;
}

struct ErrorSizes {
  double then;
  double now;
  std::string text;
};

ErrorSizes error_sizes(const CaseResult& before, const CaseResult& after) {
  const bool one_bound = before.tensor->bound_share && after.tensor->bound_share &&
                         describe_budget(before.budget) == describe_budget(after.budget);
  const double then = one_bound ? *before.tensor->bound_share : before.figures.max_abs;
  const double now = one_bound ? *after.tensor->bound_share : after.figures.max_abs;
  return {then, now,
          fmt::format("{}: {:.3g} became {:.3g}", one_bound ? "share of the bound" : "absolute error", then,
                      now)};
}

// A sum that repeated may have done so by luck, unless its budget promises it. Then its errors must double,
// and by more than the few roundings in which two lucky orders differ.
Differences compare_tensor_errors(const CaseResult& before, const CaseResult& after, double slack) {
  Differences findings;
  if (slack > 0 && std::abs(after.figures.max_ulp - before.figures.max_ulp) <= slack) return findings;
  const bool repeats = both_repeat(*before.tensor, *after.tensor);
  const double margin = repeats && promises_to_repeat(after) ? 1 : 2;
  const ErrorSizes sizes = error_sizes(before, after);
  const bool beyond_luck = margin == 1 || after.figures.max_ulp > margin * before.figures.max_ulp + 4;
  const bool grew = sizes.now > sizes.then * margin && beyond_luck;
  if (repeats) {
    const bool mended = sum_of(faults_in(after.figures).faults) < sum_of(faults_in(before.figures).faults);
    if (grew && !(mended && !after.is_red())) findings.add(Change::worse, sizes.text);
    if (sizes.then > sizes.now * margin) findings.add(Change::better, sizes.text);
  } else if (grew && after.is_red()) {
    findings.add(Change::incomparable, sizes.text + ", in sums that do not repeat");
  }
  return findings;
}

// The count of outputs over the bound shows errors that grew under a larger one.
Differences compare_tensor_failures(const CaseResult& before, const CaseResult& after,
                                    const Conditions& conditions) {
  Differences findings;
  const bool repeats = both_repeat(*before.tensor, *after.tensor);
  const auto compare_count = [&](const char* what, std::uint64_t then, std::uint64_t now) {
    if (now <= (repeats && promises_to_repeat(after) ? then : 2 * then + 4)) return;
    if (!repeats && !after.is_red()) return;
    findings.add(repeats ? Change::worse : Change::incomparable,
                 fmt::format("{}: {} became {}", what, then, now));
  };
  const Figures& then = before.figures;
  const Figures& now = after.figures;
  if (conditions.same_limits) compare_count("outputs that break the budget", then.failed, now.failed);
  if (conditions.same_promises) {
    compare_count("outputs over the bound, with the known failures", then.failed + then.known,
                  now.failed + now.known);
  }
  return findings;
}

}  // namespace

bool both_repeat(const Tensor& before, const Tensor& after) {
  return before.repeatable != false && after.repeatable != false;
}

bool is_erratic(const CaseResult& before, const CaseResult& after) {
  // A race's few repeats can agree by luck, so a known failure is taken for one unless the budget rules that
  // out.
  if (after.status == Status::known && !promises_to_repeat(after))
    return !before.figures.mismatches.empty() || !after.figures.mismatches.empty();
  return !both_repeat(*before.tensor, *after.tensor) && !before.figures.mismatches.empty();
}

Differences compare_tensors(const CaseResult& before, const CaseResult& after, const Conditions& conditions,
                            bool same_bits) {
  Differences findings;
  if (is_erratic(before, after)) {
    if (!same_bits && after.is_red())
      findings.add(Change::incomparable,
                   "its wrong outputs differ from run to run, so new ones would not show");
    return findings;
  }
  const bool repeats = both_repeat(*before.tensor, *after.tensor);
  findings.add(compare_probes(before, after, repeats));
  if (same_bits) return findings;
  // The digest is of the outputs that no order of summation changes.
  if (repeats || before.digest != after.digest)
    findings.add(compare_range("", faults_in(before.figures), faults_in(after.figures), conditions));
  if (before.digest != after.digest) findings.add(find_moved_mismatches(before, after, conditions));
  findings.add(compare_tensor_errors(before, after, conditions.slack));
  findings.add(compare_tensor_failures(before, after, conditions));
  return findings;
}

Differences compare_unrelated_tensors(const CaseResult& before, const CaseResult& after) {
  if (is_erratic(before, after)) return {};
  Differences findings = compare_probes(before, after, false);
  const Comparison widths = compare_probes(before, after, true).outcome();
  if (widths.change == Change::worse) findings.add(Change::incomparable, widths.reason);
  if (const ErrorSizes sizes = error_sizes(before, after); sizes.now > sizes.then)
    findings.add(Change::incomparable, sizes.text);
  if (!after.figures.mismatches.empty()) findings.add(Change::incomparable, "it has mismatches");
  return findings;
}

}  // namespace ulpgate::reports
