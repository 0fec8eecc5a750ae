// The commands whose exit status says whether a kernel kept within its limits, or got worse.
#include <cstdlib>
#include <future>

#include "cli/printer.hpp"
#include "cli/signals.hpp"
#include "gate/compiled_checks.hpp"
#include "gate/diff.hpp"
#include "gate/file_measurement.hpp"
#include "gate/merge.hpp"
#include "gate/user_checks.hpp"
#include "harness/backend/installation.hpp"
#include "reports/json.hpp"
#include "reports/terminal.hpp"
#include "reports/terminal_diff.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

harness::CheckList checks_of(const Options& options) {
  const harness::Check one = options.as_check();
  harness::CheckList list;
  if (!options.files.empty()) {
    if (!one.fields().empty())
      throw BadInput(fmt::format(
          "check takes a file of checks, such as '{}', or --expr and its kin; not both", options.files[0]));
    list = harness::read_checks(options.files[0]);
  } else if (one.expr.empty() || one.truth.empty() || one.type.empty()) {
    throw BadInput("check needs --expr, --truth and --type, or a file of checks; see ulpgate check --help");
  } else {
    list.checks.push_back({one});
  }
  list.includes.insert(list.includes.end(), options.includes.begin(), options.includes.end());
  list.include_dirs.insert(list.include_dirs.end(), options.include_dirs.begin(), options.include_dirs.end());
  list.flags += (list.flags.empty() || options.recipe.flags.empty() ? "" : " ") + options.recipe.flags;
  return list;
}

}  // namespace

ExitStatus run(const Options& options) {
  catch_interrupts();
  ignore_broken_pipes();
  RunPrinter printer(options);
  return exit_status(gate::run_catalogue(options, options.backend, options.long_run, printer));
}

ExitStatus check(const Options& given) {
  ignore_broken_pipes();
  Options options = given;
  options.effort.level = given.effort.level.value_or(harness::Effort::full);
  gate::request_of(options.effort);
  if (!options.recipe.platform.empty())
    choose("platform", options.recipe.platform, harness::platform_names());
  const harness::CheckList list = checks_of(options);
  options.output.inputs.insert(options.output.inputs.end(), list.includes.begin(), list.includes.end());
  RunPrinter printer(options);
  const gate::UserChecks checks(list.checks, options.files.empty() ? "" : options.files[0], options, printer);
  catch_interrupts();
  gate::CompiledChecks compiled(list, options.recipe, options.cache, options);
  return exit_status(checks.run(compiled.session()));
}

ExitStatus judge(const Options& options) {
  ignore_broken_pipes();
  RunPrinter printer(options);
  gate::FileMeasurement measurement(options.as_check(), options.files, options, printer);
  catch_interrupts();
  std::future<reports::CaseResult> result =
      std::async(std::launch::async, [&] { return measurement.measure(); });
  while (result.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    // The thread may be waiting on a pipe, so it is not joined.
    if (harness::was_interrupted()) std::quick_exit(exit_status(measurement.finish(std::nullopt)));
  }
  return exit_status(measurement.finish(result.get()));
}

ExitStatus merge(const Options& options) {
  ignore_broken_pipes();
  RunPrinter printer(options);
  const gate::GatedRun gated(options, printer);
  const reports::Report report = gate::merge_shards(options.files);
  fmt::print("backend {}; effort {}, seed {}\n\n", reports::describe(report.backend), one_line(report.effort),
             report.seed);
  return exit_status(gated.finish(report));
}

ExitStatus diff(const Options& options) {
  ignore_broken_pipes();
  RunPrinter printer(options);
  const std::string& before = options.files[0];
  const std::string& after = options.files[1];
  const bool of_backends = gate::are_backends(before, after);
  const gate::FailingChanges fail_on = gate::failing_changes(options.fail_on);
  const std::optional<reports::OutputFile> output = gate::open_output(options);
  if (of_backends) catch_interrupts();
  reports::Diff found = of_backends ? gate::diff_backends(before, after, options, printer)
                                    : gate::diff_reports(before, after, options);
  found.fail_on = fail_on.changes;
  found.fail_on_broken = fail_on.broken;
  const gate::RunOutcome outcome = gate::outcome_of(found, options.cases, printer);

  const reports::DiffTextOptions shown{options.program, outcome == gate::RunOutcome::green, options.all};
  std::fputs(reports::terminal_text(found, shown).c_str(), stdout);
  std::fflush(stdout);
  if (output) output->replace_with(reports::json_text(found));
  return exit_status(outcome);
}

}  // namespace ulpgate::cli
