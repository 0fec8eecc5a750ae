#include "gate/diff.hpp"

#include "gate/allow_flushing.hpp"
#include "gate/diff_flushing.hpp"
#include "gate/second_opinion.hpp"
#include "gate/session.hpp"
#include "harness/backend/installation.hpp"
#include "harness/worker/framework.hpp"
#include "reports/answer/severity.hpp"
#include "reports/compare.hpp"
#include "reports/compare/emulated.hpp"
#include "reports/compare/over_limit.hpp"
#include "reports/input_file.hpp"

namespace ulpgate::gate {
namespace {

using reports::Change;

bool names_a_backend(const std::string& name) {
  const std::vector<std::string> platforms = harness::platform_names();
  std::error_code missing;
  return std::ranges::find(platforms, name) != platforms.end() || harness::names_a_framework(name) ||
         std::filesystem::is_directory(name, missing);
}

// Each backend has run in a worker of its own, so that no library of the one could stand in for the other's.
// Only cases whose bits changed are run again, side by side.
void count_inputs(reports::CaseChange& change, harness::Order order, const OrderRunner& run_side_by_side) {
  reports::Comparison& comparison = change.comparison;
  if (comparison.change == Change::identical) {
    const reports::CaseResult& after = *change.after;
    comparison.inputs = {after.search ? after.cells->inputs : after.figures.inputs, 0, 0, 0, 0, {}};
    return;
  }
  if (comparison.ranges.empty()) return;
  if (change.after->figures.inputs == harness::Stretch{}.end)
    order.changed_cells = reports::changed_cells(*change.before->cells, *change.after->cells);
  const reports::CaseResult counted = run_side_by_side(order);
  change.after->seconds += counted.seconds;
  if (!counted.comparison || counted.comparison->inputs->changed == 0) {
    comparison.change = comparison.change == Change::worse ? Change::worse : Change::incomparable;
    comparison.reason += fmt::format(
        "{}the changed inputs could not be counted: {}", comparison.reason.empty() ? "" : "; ",
        counted.comparison ? "side by side, the two gave the same bits" : counted.observations.why_not_run);
    return;
  }
  comparison.inputs = counted.comparison->inputs;
}

// Seen side by side, the outputs settle what two reports leave open.
void revise_by_inputs(reports::Comparison& comparison, const reports::CaseResult& before,
                      const reports::CaseResult& after, double slack) {
  if (!comparison.inputs || comparison.change == Change::identical || comparison.change == Change::worse)
    return;
  const reports::Changes& inputs = *comparison.inputs;
  if (reports::has_new_mismatch(comparison))
    return comparison.conclude(Change::worse, "an input has a new mismatch");
  if (inputs.undecided == 0) {
    const reports::Comparison settled = *reports::compare(&before, &after, true, slack, true);
    comparison.conclude_for_reason_of(settled.change, settled);
  }
  if (reports::has_undefined_results(after)) return;

  // The cells would take this error for that of a mismatch that was mended beside it.
  double old_largest = 0;
  for (const reports::ChangedRange& range : comparison.ranges)
    old_largest = std::max(old_largest, range.old_max_ulp);
  for (const reports::ChangedInput& input : inputs.worst) {
    if (input.change == Change::worse && after.figures.flushed == 0 &&
        reports::is_regression({"", "", old_largest}, input.after, slack))
      return comparison.conclude(
          Change::worse,
          fmt::format("{:.5g} ulp became {:.5g} at one input", input.before.ulp, input.after.ulp),
          reports::ErrorPair{input.before.ulp, input.after.ulp});
  }
  if (inputs.worse <= inputs.better) return;
  // The counts know no slack, so with one they can only deny that the case is better.
  if (slack == 0 || comparison.change == Change::better)
    comparison.conclude(slack == 0 ? Change::worse : Change::changed,
                        "more inputs changed for the worse than for the better");
}

// Counts and maxima cannot show that a failure has moved, if another in its cell was mended. So where a case
// is over its limit on both sides, its fixed inputs are held to that limit one by one.
void find_moved_failure(reports::CaseChange& change, const reports::Diff& diff, harness::Order order,
                        const OrderRunner& run_side_by_side) {
  reports::Comparison& comparison = change.comparison;
  if (!comparison.inputs || comparison.inputs->worse == 0 || inputs_over_limit(change.before->figures) == 0 ||
      inputs_over_limit(change.after->figures) == 0)
    return;
  const bool only_flushing = change.only_flushing.value_or(false);
  if (!only_flushing && severity_of(change, diff).severity == reports::Severity::broken) return;
  if (only_flushing) allow_flushing(order.request.budget.entries);
  // A sweep keeps no outputs, so its sample stands for it.
  if (change.after->cells->swept) order.request.effort = harness::Effort::quick;
  order.only_newly_over_limit = true;
  const reports::CaseResult counted = run_side_by_side(order);
  if (!counted.comparison) {
    if (comparison.change != Change::worse)
      comparison.conclude(Change::incomparable,
                          "its failures could not be compared: " + counted.observations.why_not_run);
    return;
  }
  const reports::Changes& found = counted.comparison->inputs.value();
  if (found.worse == 0) return;
  comparison.conclude(Change::worse,
                      fmt::format("inputs that kept their limit and no longer do: {}", found.worse));
  comparison.inputs->worst.insert(comparison.inputs->worst.begin(), found.worst.front());
  change.newly_over_limit = true;
  if (only_flushing) change.only_flushing = false;
}

}  // namespace

bool are_backends(const std::string& before, const std::string& after) {
  const bool is_backend = names_a_backend(before);
  if (is_backend == names_a_backend(after)) return is_backend;
  // A name that is neither is best explained as a file that cannot be read.
  reports::read_report(is_backend ? after : before);
  throw BadInput("diff takes two reports or two backends; to hold a backend to a report, use run --baseline");
}

FailingChanges failing_changes(const std::vector<std::string>& names) {
  if (names.empty()) return {{Change::worse, Change::removed, Change::incomparable}};
  std::vector<std::string> known = as_strings(reports::change_names);
  known.insert(known.end(), {"broken", "none"});
  FailingChanges failing;
  for (const std::string& name : names) {
    const std::size_t choice = choose("change", name, known);
    if (choice < reports::change_names.size()) failing.changes.push_back(static_cast<Change>(choice));
    failing.broken = failing.broken || name == "broken";
  }
  return failing;
}

reports::Diff diff_reports(const std::string& before, const std::string& after, const GateOptions& options) {
  if (options.emulation)
    throw BadInput("--emulate is for two backends; a report says whether it is emulated");
  std::vector<reports::Report> stored;
  for (const std::string& path : {before, after}) stored.push_back(reports::read_unsharded_report(path));
  const EffortOptions& effort = options.effort;
  if (effort.level || effort.seed || effort.search || !effort.search_from.empty() || !options.budgets.empty())
    throw BadInput("--effort, --seed, --search and --budgets are for two backends; a report has its own");
  keep_chosen(options.cases, stored);
  reports::Diff diff = reports::diff_of(std::move(stored[0]), std::move(stored[1]),
                                        slack_of(options.baseline), options.limit.allow_ftz);
  if (diff.before.backend.emulated.empty() != diff.after.backend.emulated.empty())
    reports::mark_mix_of_emulated_and_hardware(diff);
  return diff;
}

reports::Diff diff_backends(const std::string& before, const std::string& after, const GateOptions& options,
                            RunObserver& observer) {
  request_of(options.effort);
  const double slack = slack_of(options.baseline);
  if (harness::names_a_framework(before) != harness::names_a_framework(after))
    throw BadInput("a framework has cases of its own, so it can be compared only with another framework");
  const CaseList cases = choose_from_catalogue(options.cases, after);
  const BudgetFiles files(options.budgets);
  const auto emulation_of = [&](const std::string& backend) {
    return options.emulation && harness::can_be_emulated(backend) ? options.emulation : std::nullopt;
  };
  if (options.emulation && !emulation_of(before)) harness::require_emulable(after);
  std::array clients{open_backend(before, emulation_of(before)), open_backend(after, emulation_of(after))};
  Session old_run(options, clients[0]);
  Session new_run(options, clients[1]);
  files.explain(cases, new_run.report.backend, observer);
  std::optional<harness::Client> both;
  const OrderRunner run_side_by_side = [&](const harness::Order& order) {
    if (!both) both.emplace(before, after, options.emulation);
    return both->run(order, options.effort.timeout);
  };
  reports::Diff diff = reports::diff_of(old_run.report, new_run.report, slack, options.limit.allow_ftz);
  const reports::ModelComparer compare = [&](const reports::CaseResult* old_case,
                                             const reports::CaseResult* new_case,
                                             reports::Model model) -> std::optional<reports::CaseChange> {
    old_run.report.cases = {*old_case};
    new_run.report.cases = {*new_case};
    for (Session* run : {&old_run, &new_run}) run->keep_to_model(model);
    reports::Diff alone = reports::diff_of(old_run.report, new_run.report, slack);
    if (alone.cases.empty()) return std::nullopt;
    reports::CaseChange& change = alone.cases.front();
    count_inputs(change, new_run.order_for(change.id, files), run_side_by_side);
    revise_by_inputs(change.comparison, *old_case, *new_case, slack);
    settle_flushing(change, diff, old_run, new_run, files);
    find_moved_failure(change, diff, new_run.order_for(change.id, files), run_side_by_side);
    return std::move(change);
  };
  try {
    for (std::size_t done = 0; const harness::Case* each : cases) {
      observer.case_begins(each->id, done++, cases.size());
      const auto result_in = [&](Session& run) {
        run.keep_to_model(std::nullopt);
        reports::CaseResult result = run.run(run.order_for(each->id, files));
        ask_second_opinion(*each, result);
        return result;
      };
      const reports::CaseResult old_case = result_in(old_run);
      const reports::CaseResult new_case = result_in(new_run);
      if (std::optional<reports::CaseChange> change =
              change_under_all_models(&old_case, &new_case, diff, compare))
        diff.cases.push_back(std::move(*change));
      observer.case_ends(new_case);
    }
    diff.before.complete = diff.after.complete = true;
  } catch (const harness::Interrupted&) {
    observer.interrupted();
  }
  return diff;
}

RunOutcome outcome_of(const reports::Diff& diff, const CaseSelection& selection, RunObserver& observer) {
  if (!diff.is_complete()) return RunOutcome::red;
  if (diff.cases.empty()) {
    observer.notice("nothing was compared: neither side ran any of these cases");
    return RunOutcome::nothing_ran;
  }
  bool is_green = diff.is_green();
  for (const std::string& id : selection.globs) {
    const bool is_glob = id.find_first_of("*?[\\") != std::string::npos;
    if (is_glob || !selection.chooses(id) ||
        std::ranges::find(diff.cases, id, &reports::CaseChange::id) != diff.cases.end())
      continue;
    observer.notice(id + ": it was named in full, but neither side ran it");
    is_green = false;
  }
  return is_green ? RunOutcome::green : RunOutcome::red;
}

}  // namespace ulpgate::gate
