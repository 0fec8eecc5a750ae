#include "reports/diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <utility>

#include "reports/answer/severity.hpp"
#include "reports/compare.hpp"
#include "reports/compare/emulated.hpp"
#include "reports/compare/flushing.hpp"
#include "reports/provenance.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {
namespace {

// A diff holds two runs, so it keeps only what it shows.
std::optional<CaseResult> trimmed(const CaseResult* result, bool repeats_the_other) {
  if (result == nullptr) return std::nullopt;
  CaseResult kept = *result;
  kept.comparison.reset();
  if (kept.cells) kept.by_input.clear();
  for (RegionResult& region : kept.regions) region.figures.worst.clear();
  if (!repeats_the_other) return kept;
  kept.cells.reset();
  kept.by_input.clear();
  kept.regions.clear();
  kept.histogram.clear();
  kept.figures.worst.resize(std::min<std::size_t>(kept.figures.worst.size(), 1));
  return kept;
}

bool begins_within(const ChangedRange& part, const ChangedRange& whole) {
  const auto value = [](const std::string& end) { return std::strtod(end.c_str(), nullptr); };
  const double start = value(part.from);
  return part.from == whole.from ||
         (std::signbit(start) == std::signbit(value(whole.from)) &&
          std::abs(start) > std::abs(value(whole.from)) && std::abs(start) < std::abs(value(whole.to)));
}

}  // namespace

std::size_t Diff::count(Change change) const {
  return std::ranges::count_if(cases,
                               [&](const CaseChange& each) { return each.comparison.change == change; });
}

bool Diff::fails_on(Change change, Severity severity) const {
  return std::ranges::find(fail_on, change) != fail_on.end() ||
         (fail_on_broken && severity <= Severity::unproven);
}

bool Diff::has_comparable_results(const CaseChange& change) const {
  return change.before && change.after && change.before->ran() && change.after->ran() &&
         ask_the_same(*change.before, *change.after) &&
         had_the_same_inputs(*change.before, *change.after,
                             before.effort == after.effort && before.seed == after.seed);
}

bool Diff::newly_flushes() const {
  const auto flushes = [](const Report& run) {
    return count_in(run.backend.arithmetic, "flush_to_zero") != 0;
  };
  return flushes(after) && !flushes(before);
}

bool Diff::is_green() const {
  return is_complete() && !cases.empty() && std::ranges::none_of(cases, [&](const CaseChange& each) {
           return fails_on(each.comparison.change, severity_of(each, *this).severity);
         });
}

std::vector<ToolchainChange> toolchain_changes(const Report& before, const Report& after) {
  const std::string unknown = "(not recorded)";
  std::vector<ToolchainChange> changes;
  for (const auto& [what, value] : facts_of(before)) changes.push_back({what, value, unknown});
  for (const auto& [what, value] : facts_of(after)) {
    auto same = std::ranges::find(changes, what, &ToolchainChange::what);
    if (same == changes.end()) same = changes.insert(same, {what, unknown, ""});
    same->after = value;
  }
  // A run on hardware has no such fact, whatever release recorded it.
  if (const auto emulated = std::ranges::find(changes, "emulated", &ToolchainChange::what);
      emulated != changes.end()) {
    for (std::string* side : {&emulated->before, &emulated->after}) *side = *side == unknown ? "no" : *side;
  }
  std::erase_if(changes, [](const ToolchainChange& each) {
    return each.before == each.after || each.what == date_fact;
  });
  std::ranges::copy(provenance_changes(before.backend, after.backend), std::back_inserter(changes));
  return changes;
}

std::string differences_between_runs(const Report& one, const Report& other) {
  std::vector<std::string> differences;
  for (const ToolchainChange& each : toolchain_changes(one, other))
    differences.push_back(fmt::format("{} ({} and {})", each.what, each.before, each.after));
  // Those would change the fingerprints too.
  if (differences.empty()) {
    std::set<std::pair<std::string, std::string>> unmatched;
    std::ranges::set_symmetric_difference(one.fingerprints, other.fingerprints,
                                          std::inserter(unmatched, unmatched.end()));
    for (const auto& [what, print] : unmatched) {
      if (differences.empty() || differences.back() != what) differences.push_back(what);
    }
  }
  return fmt::format("{}", fmt::join(differences, ", "));
}

void account_for_flushing(CaseChange& change, const Comparison& rest, bool allow_ftz) {
  if (rest.change > Change::worse) return;
  change.only_flushing = rest.change != Change::worse;
  if (!allow_ftz) return;
  Comparison& comparison = change.comparison;
  // An error that flushing removed from the figures makes a case no better.
  if (*change.only_flushing) {
    comparison.conclude(Change::changed, "flushing to zero explains all that got worse");
  } else {
    comparison.conclude_for_reason_of(Change::worse, rest);
  }
  for (ChangedRange& range : comparison.ranges) {
    const bool is_still_worse = std::ranges::any_of(rest.ranges, [&](const ChangedRange& part) {
      return part.change == Change::worse && begins_within(part, range);
    });
    if (range.change == Change::worse && !is_still_worse) range.change = Change::changed;
  }
}

Diff diff_of(Report before, Report after, double slack, bool allow_ftz) {
  const std::vector<CaseResult> old_cases = std::exchange(before.cases, {});
  const std::vector<CaseResult> new_cases = std::exchange(after.cases, {});
  const bool same_options = before.effort == after.effort && before.seed == after.seed;
  const bool same_draw = same_options && after.backend.toolchain.platform != budgets::platform_of_files;
  Diff diff{ULPGATE_VERSION, toolchain_changes(before, after), before, after, slack, {}, {}};
  diff.allow_ftz = allow_ftz;
  const ModelComparer change_of = [&](const CaseResult* old_case, const CaseResult* new_case,
                                      Model /*model*/) -> std::optional<CaseChange> {
    std::optional<Comparison> comparison = compare(old_case, new_case, same_options, slack);
    if (!comparison) return std::nullopt;
    if (comparison->change == Change::incomparable && old_case->ran() && ask_the_same(*old_case, *new_case) &&
        !had_the_same_inputs(*old_case, *new_case, same_options))
      find_regression_on_other_inputs(*old_case, *new_case, same_draw, slack, *comparison);
    CaseChange change{(new_case == nullptr ? old_case : new_case)->id, *comparison,
                      trimmed(old_case, comparison->change == Change::identical), trimmed(new_case, false)};
    if (comparison->change != Change::worse || !diff.has_comparable_results(change) ||
        new_case->figures.flushed == 0)
      return change;
    const Comparison rest = compare_but_for_flushing(*old_case, *new_case, slack);
    // Flushing explains no output that fails where it is allowed, such as one that a search found.
    if (rest.change != Change::worse && new_case->figures.failed > old_case->figures.failed) return change;
    account_for_flushing(change, rest, allow_ftz);
    // What is left may still be flushing that stayed within the limit, which no report counts.
    if (change.only_flushing == false) change.only_flushing.reset();
    return change;
  };
  const auto add = [&](const CaseResult* old_case, const CaseResult* new_case) {
    if (std::optional<CaseChange> change = change_under_all_models(old_case, new_case, diff, change_of))
      diff.cases.push_back(std::move(*change));
  };
  std::map<std::string_view, const CaseResult*> unmatched;
  for (const CaseResult& each : old_cases) unmatched[each.id] = &each;
  for (const CaseResult& each : new_cases) add(std::exchange(unmatched[each.id], nullptr), &each);
  for (const CaseResult& each : old_cases) add(unmatched[each.id], nullptr);
  return diff;
}

}  // namespace ulpgate::reports
