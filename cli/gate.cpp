#include "cli/gate.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>

#include "cli/named_cases.hpp"
#include "cli/notice.hpp"
#include "cli/progress.hpp"
#include "reports/json.hpp"
#include "reports/status.hpp"
#include "reports/terminal.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

void announce(const Session& session) {
  const reports::Report& report = session.report;
  fmt::print("backend {}; effort {}, seed {}\n", reports::describe(report.backend), report.effort,
             report.seed);
  if (report.shard) fmt::print("  shard {}\n", describe(*report.shard));
  if (!session.client.gpu().empty()) fmt::print("  on GPU {} of its node\n", one_line(session.client.gpu()));
  for (const std::string& reason : session.client.passed_over()) fmt::print("  ({})\n", one_line(reason));
  if (!report.backend.arithmetic.empty())
    fmt::print("  f32: {}\n", reports::describe_arithmetic(report.backend));
}

Gate::Gate(const Options& options) : options_(options) {
  if (options.baseline) baseline_.emplace(options);
  output_ = open_output(options);
  // A reader that stops early, such as `head`, must not cost the report.
  std::signal(SIGPIPE, SIG_IGN);
}

void Gate::open(reports::Report& report) const {
  report.options.budgets = options_.budgets;
  report.options.baseline = options_.baseline.value_or("");
  report.options.slack = slack_of(options_);
  report.options.regressions_only = options_.regressions_only;
  if (options_.words.front() != "run") report.options.command = options_.words;
  if (baseline_) {
    for (const reports::ToolchainChange& each : reports::toolchain_changes(baseline_->report(), report))
      fmt::print("  {}\n", one_line(fmt::format("since the baseline, {}: {} -> {}", each.what, each.before,
                                                each.after)));
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void Gate::run(Session& session, const std::vector<Job>& jobs, const Cases& cases,
               const std::function<void(const reports::Case&)>& on_result) const {
  reports::Report& report = session.report;
  Progress progress(jobs.size());
  try {
    for (const Job& job : jobs) {
      progress.begin(job.order.case_id);
      reports::Case result = session.run(job.order);
      const reports::Ruling ruling =
          hold(*job.subject, result,
               {report, job.order, [&](const harness::Order& other) { return session.run(other); }});
      if (job.part) result.part = {job.part->place, job.part->first_start, ruling};
      progress.end(report.cases.emplace_back(std::move(result)));
      if (on_result) on_result(report.cases.back());
    }
    complete(report, cases);
  } catch (const harness::Interrupted&) {
    notify("\nulpgate: interrupted\n");
  }
}

reports::Ruling Gate::hold(const harness::Case& subject, reports::Case& result, const Rerun& rerun) const {
  reports::Ruling ruling = baseline_ ? baseline_->weigh(subject, result, rerun) : reports::Ruling{};
  ruling.required = matches_any(options_.require, result.id);
  // Budget files whose ranges miss every input of a user's case have limited nothing.
  const auto has_entry = [](const reports::Region& region) {
    return region.budget && region.budget->basis != budgets::Basis::none;
  };
  if (ruling.objection.empty() && !options_.budgets.empty() && reports::is_users_own(result.id) &&
      result.ran() && std::ranges::none_of(result.all_regions(), has_entry))
    ruling = {"no limit of the budget files covers any of its inputs", false, ruling.required};
  apply_ruling(ruling, result);
  fail_if_named_and_lacking(options_, result);
  return ruling;
}

std::vector<reports::Case> Gate::lost_cases(const Cases& cases) const {
  return baseline_ ? baseline_->lost_cases(cases) : std::vector<reports::Case>();
}

void Gate::complete(reports::Report& report, const Cases& cases) const {
  report.complete = true;
  if (report.shard && report.shard->index != 1) return;
  std::uint64_t place = cases.size();
  for (reports::Case& lost : lost_cases(cases)) {
    if (report.shard) lost.part = {place++};
    report.cases.push_back(std::move(lost));
  }
}

ExitStatus Gate::close(const reports::Report& report, bool may_be_idle) const {
  reports::Invocation invocation = reports::invocation_of(report, options_.program);
  if (options_.timeout != Options{}.timeout)
    invocation.run_options += fmt::format(" --timeout {}", options_.timeout);
  std::fputs(reports::terminal_text(report, invocation).c_str(), stdout);
  std::fflush(stdout);
  if (output_) output_->replace_with(reports::json_text(report));

  if (report.is_green()) return success;
  if (!report.complete || !std::ranges::all_of(report.cases, is_lacking)) return gate_failed;
  // Other ranks have cases to run, so it is not true of the whole that nothing ran.
  if (may_be_idle && std::ranges::any_of(report.cases, &reports::Case::is_red)) return gate_failed;
  if (report.shard) {
    notify("ulpgate: nothing ran in shard {}\n", describe(*report.shard));
  } else {
    notify("ulpgate: nothing ran: this backend has none of these cases\n");
  }
  return may_be_idle ? success : nothing_ran;
}

}  // namespace ulpgate::cli
