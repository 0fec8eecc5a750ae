#include "reports/compare/emulated.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/answer/severity.hpp"

namespace ulpgate::reports {
namespace {

std::string after_a_colon(const std::string& reason) { return reason.empty() ? "" : ": " + reason; }

SeverityFinding severity_under_all_models(const std::vector<SeverityFinding>& by_model,
                                          const Comparison& comparison) {
  const auto [gravest, mildest] = std::ranges::minmax_element(by_model, {}, &SeverityFinding::severity);
  if (gravest->severity == mildest->severity) {
    const bool speaks_for_all = gravest->severity == Severity::broken || comparison.change == Change::worse;
    if (speaks_for_all) return by_model.front();
    return {gravest->severity, comparison.reason};
  }
  if (gravest->severity > Severity::unproven) return {Severity::none, comparison.reason};
  const Severity severity = gravest->severity;
  const std::string models = describe_models(
      [&](Model model) { return by_model.at(static_cast<std::size_t>(model)).severity == severity; });
  return {Severity::unproven,
          fmt::format("it is {} only under {} of the emulator{}",
                      severity == Severity::broken ? "newly broken" : "not shown to keep its limit", models,
                      after_a_colon(gravest->reason))};
}

// A diff shows the figures of `nearest`, but the status that the case has under all models.
void restore_status(std::optional<CaseResult>& shown, const CaseResult* whole) {
  if (!shown || whole == nullptr) return;
  shown->status = whole->status;
  shown->reason = whole->reason;
  shown->depends_on_model = whole->depends_on_model;
}

}  // namespace

Comparison comparison_under_all_models(std::span<const Comparison> by_model) {
  const Comparison& nearest = by_model.front();
  if (std::ranges::count(by_model, nearest.change, &Comparison::change) == std::ssize(by_model))
    return nearest;
  const auto gravity = [](const Comparison& each) {
    return std::pair(each.change == Change::worse, each.change);
  };
  const Comparison& gravest = *std::ranges::max_element(by_model, {}, gravity);
  const std::string models = describe_models(
      [&](Model model) { return by_model[static_cast<std::size_t>(model)].change == gravest.change; });
  Comparison joined = gravest;
  joined.conclude(gravest.change <= Change::better ? Change::changed : Change::incomparable,
                  fmt::format("it is {} only under {} of the emulator{}", name_of(gravest.change), models,
                              after_a_colon(gravest.reason)));
  joined.old_max_ulp = nearest.old_max_ulp;
  joined.new_max_ulp = nearest.new_max_ulp;
  return joined;
}

std::optional<CaseChange> change_under_all_models(const CaseResult* before, const CaseResult* after,
                                                  const Diff& diff, const ModelComparer& compare) {
  const auto has_others = [](const CaseResult* side) {
    return side != nullptr && !side->other_models.empty();
  };
  if (!has_others(before) && !has_others(after)) return compare(before, after, Model::nearest);

  std::vector<CaseChange> changes;
  for (const Model model : all_models) {
    const auto has_own = [&](const CaseResult* side) {
      return side != nullptr && other_result(*side, model) != nullptr;
    };
    if (model != Model::nearest && !has_own(before) && !has_own(after)) {
      changes.push_back(changes.front());
      continue;
    }
    const auto alone = [&](const CaseResult* side) {
      return side == nullptr ? std::nullopt : std::optional(under_model(*side, model));
    };
    const std::optional<CaseResult> old_case = alone(before);
    const std::optional<CaseResult> new_case = alone(after);
    std::optional<CaseChange> change =
        compare(old_case ? &*old_case : nullptr, new_case ? &*new_case : nullptr, model);
    if (!change) return std::nullopt;
    changes.push_back(std::move(*change));
  }

  std::vector<Comparison> comparisons;
  std::vector<SeverityFinding> severities;
  CaseChange joined = changes.front();
  for (const CaseChange& each : changes) {
    comparisons.push_back(each.comparison);
    severities.push_back(severity_of(each, diff));
    joined.newly_over_limit = joined.newly_over_limit && each.newly_over_limit;
    if (each.only_flushing != joined.only_flushing) joined.only_flushing.reset();
  }
  joined.comparison = comparison_under_all_models(comparisons);
  joined.emulated_severity = severity_under_all_models(severities, joined.comparison);
  restore_status(joined.before, before);
  restore_status(joined.after, after);
  return joined;
}

void mark_mix_of_emulated_and_hardware(Diff& diff) {
  const bool is_new_emulated = !diff.after.backend.emulated.empty();
  for (CaseChange& change : diff.cases) {
    Comparison& comparison = change.comparison;
    if (comparison.change == Change::removed) continue;
    comparison.conclude(Change::incomparable,
                        fmt::format("only the {} run is emulated (it would otherwise be {})",
                                    is_new_emulated ? "new" : "old", name_of(comparison.change)));
    change.only_flushing.reset();
    change.emulated_severity = {Severity::unproven, comparison.reason};
  }
}

}  // namespace ulpgate::reports
