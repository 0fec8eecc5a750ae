#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "cli/named_cases.hpp"
#include "cli/notice.hpp"
#include "cli/progress.hpp"
#include "cli/stored.hpp"
#include "harness/backend/installation.hpp"
#include "reports/compare.hpp"
#include "reports/input_file.hpp"
#include "reports/json.hpp"
#include "reports/terminal.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

using reports::Change;

bool names_a_backend(const std::string& name) {
  const std::vector<std::string> platforms = harness::platform_names();
  std::error_code missing;
  return std::ranges::find(platforms, name) != platforms.end() ||
         std::filesystem::is_directory(name, missing);
}

std::vector<Change> failing_changes(const Options& options) {
  if (options.fail_on.empty()) return {Change::worse, Change::removed, Change::incomparable};
  std::vector<std::string> names = as_strings(reports::change_names);
  names.emplace_back("none");
  std::vector<Change> changes;
  for (const std::string& name : options.fail_on) {
    const std::size_t choice = choose("change", name, names);
    if (name != "none") changes.push_back(static_cast<Change>(choice));
  }
  return changes;
}

reports::Diff diff_reports(const Options& options) {
  reports::Report before = reports::read_unsharded_report(options.files[0]);
  reports::Report after = reports::read_unsharded_report(options.files[1]);
  if (options.effort || options.seed || options.search || !options.search_from.empty() ||
      !options.budgets.empty())
    throw BadInput("--effort, --seed, --search and --budgets are for two backends; a report has its own");
  keep_chosen(options, {&before, &after});
  return reports::diff_of(std::move(before), std::move(after), slack_of(options));
}

// Each backend has run in a worker of its own, so that no library of the one could stand in for the other's.
// Only cases whose bits changed are run again, side by side.
void count_inputs(reports::CaseChange& change, harness::Order order, std::optional<harness::Client>& both,
                  const Options& options) {
  reports::Comparison& comparison = change.comparison;
  if (comparison.change == Change::identical) {
    const reports::Case& after = *change.after;
    comparison.inputs = {after.search ? after.cells->inputs : after.figures.inputs, 0, 0, 0, 0, {}};
    return;
  }
  if (comparison.ranges.empty()) return;
  if (change.after->figures.inputs == harness::Stretch{}.end)
    order.changed_cells = reports::changed_cells(*change.before->cells, *change.after->cells);
  if (!both) both.emplace(options.files[0], options.files[1]);
  const reports::Case counted = both->run(order, options.timeout);
  change.after->seconds += counted.seconds;
  if (!counted.comparison || counted.comparison->inputs->changed == 0) {
    comparison.change = comparison.change == Change::worse ? Change::worse : Change::incomparable;
    comparison.reason +=
        fmt::format("{}the changed inputs could not be counted: {}", comparison.reason.empty() ? "" : "; ",
                    counted.comparison ? "side by side, the two gave the same bits" : counted.reason);
    return;
  }
  comparison.inputs = counted.comparison->inputs;
}

// Seen side by side, the outputs settle what two reports leave open.
void revise_by_inputs(reports::Comparison& comparison, const reports::Case& before,
                      const reports::Case& after, double slack) {
  if (!comparison.inputs || comparison.change == Change::identical || comparison.change == Change::worse)
    return;
  const reports::Changes& inputs = *comparison.inputs;
  const auto conclude = [&](Change change, std::string reason) {
    comparison.change = change;
    comparison.reason = std::move(reason);
  };
  // New mismatches come first in the list, so none is missing from it.
  const auto is_new_mismatch = [](const reports::ChangedInput& input) {
    return input.before.mismatch.empty() && !input.after.mismatch.empty();
  };
  if (std::ranges::any_of(inputs.worst, is_new_mismatch))
    return conclude(Change::worse, "an input has a new mismatch");
  if (inputs.undecided == 0) {
    const reports::Comparison settled = *reports::compare(&before, &after, true, slack, true);
    conclude(settled.change, settled.reason);
  }
  if (reports::has_undefined_results(after)) return;

  // The cells would take this error for that of a mismatch that was mended beside it.
  double old_largest = 0;
  for (const reports::ChangedRange& range : comparison.ranges)
    old_largest = std::max(old_largest, range.old_max_ulp);
  for (const reports::ChangedInput& input : inputs.worst) {
    if (input.change == Change::worse && after.figures.flushed == 0 &&
        reports::is_regression({"", "", old_largest}, input.after, slack))
      return conclude(Change::worse, fmt::format("{:.5g} ulp became {:.5g} at one input", input.before.ulp,
                                                 input.after.ulp));
  }
  if (inputs.worse <= inputs.better) return;
  // The counts know no slack, so with one they can only deny that the case is better.
  if (slack == 0 || comparison.change == Change::better)
    conclude(slack == 0 ? Change::worse : Change::changed,
             "more inputs changed for the worse than for the better");
}

reports::Diff diff_backends(const Options& options) {
  request_of(options);
  const double slack = slack_of(options);
  const Cases cases = choose_cases(options);
  const BudgetFiles files(options.budgets);
  harness::catch_interrupts();
  std::array sessions{Session(options, options.files[0], files), Session(options, options.files[1], files)};
  files.explain(cases, sessions[1].report.backend.toolchain);
  std::optional<harness::Client> both;
  reports::Diff diff = reports::diff_of(sessions[0].report, sessions[1].report, slack);
  Progress progress(cases.size());
  try {
    for (const harness::Case* each : cases) {
      progress.begin(each->id);
      for (Session& session : sessions) session.report.cases = {session.run(session.order_for(each->id))};
      for (reports::CaseChange& change :
           reports::diff_of(sessions[0].report, sessions[1].report, slack).cases) {
        count_inputs(change, sessions[1].order_for(each->id), both, options);
        revise_by_inputs(change.comparison, sessions[0].report.cases.front(),
                         sessions[1].report.cases.front(), slack);
        diff.cases.push_back(std::move(change));
      }
      progress.end(sessions[1].report.cases.front());
    }
    diff.before.complete = diff.after.complete = true;
  } catch (const harness::Interrupted&) {
    notify("\nulpgate: interrupted\n");
  }
  return diff;
}

}  // namespace

ExitStatus diff(const Options& options) {
  const bool of_backends = names_a_backend(options.files[0]);
  if (of_backends != names_a_backend(options.files[1])) {
    reports::read_report(options.files[of_backends ? 1 : 0]);
    throw BadInput(
        "diff takes two reports or two backends; to hold a backend to a report, use run --baseline");
  }
  const std::vector<Change> fail_on = failing_changes(options);
  const std::optional<reports::OutputFile> output = open_output(options);
  std::signal(SIGPIPE, SIG_IGN);
  reports::Diff found = of_backends ? diff_backends(options) : diff_reports(options);
  found.fail_on = fail_on;

  std::fputs(reports::terminal_text(found, options.program).c_str(), stdout);
  std::fflush(stdout);
  if (output) output->replace_with(reports::json_text(found));
  if (!found.cases.empty() && found.is_complete() && !has_named_cases(options, found)) return gate_failed;
  if (!found.cases.empty() || !found.is_complete()) return found.is_green() ? success : gate_failed;
  notify("ulpgate: nothing was compared: neither side ran any of these cases\n");
  return nothing_ran;
}

}  // namespace ulpgate::cli
