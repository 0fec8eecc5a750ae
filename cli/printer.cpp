#include "cli/printer.hpp"

#include <unistd.h>

#include "cli/notice.hpp"
#include "reports/terminal.hpp"
#include "reports/wrapping.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

constexpr std::size_t most_cases_with_rows = 100;

std::string heading_of(const reports::Report& report, const gate::RunNotes& notes) {
  const reports::BackendDescription& backend = report.backend;
  std::string text;
  const auto add = [&](const std::string& line) { text += one_line(line) + "\n"; };
  if (backend.toolchain.platform == budgets::platform_of_files) {
    add("outputs from " + backend.device);
    for (const reports::CaseResult& result : report.cases) {
      for (const auto& [key, value] : result.check) add(fmt::format("  {}: {}", key, value));
    }
  } else {
    add(fmt::format("backend {}; effort {}, seed {}", reports::describe(backend), report.effort,
                    report.seed));
  }
  if (!backend.emulated.empty()) add("  " + reports::describe_emulation(backend));
  if (report.shard) add("  shard " + describe(*report.shard));
  if (!notes.gpu.empty()) add(fmt::format("  on GPU {} of its node", notes.gpu));
  for (const std::string& reason : notes.passed_over) add(fmt::format("  ({})", reason));
  if (!backend.arithmetic.empty()) add("  f32: " + reports::describe_arithmetic(backend));
  if (report.options.allow_ftz) add("  subnormal arguments and results may be taken as zero (--allow-ftz)");
  for (const std::string& remark : notes.remarks) add(fmt::format("  ({})", remark));
  for (const auto& [what, before, after] : notes.since_baseline)
    add(fmt::format("  since the baseline, {}: {} -> {}", what, before, after));
  return text;
}

}  // namespace

RunPrinter::RunPrinter(const Options& options) : options_(options) {
  if (isatty(STDERR_FILENO) == 0)
    log_.emplace(std::chrono::seconds(15), [](const std::string& line) { notify("{}", line); });
}

void RunPrinter::step_begins(const std::string& activity) {
  if (log_) {
    log_->set_activity(activity);
  } else {
    notify("{}\r", activity);  // whatever is printed next covers it
  }
}

void RunPrinter::step_ends() {
  if (log_) {
    log_->set_activity("");
  } else {
    notify("\r\x1b[K");
  }
}

void RunPrinter::notice(const std::string& text) { notify("ulpgate: {}\n", one_line(text)); }

void RunPrinter::run_begins(const reports::Report& report, const gate::RunNotes& notes) {
  constexpr std::size_t most_lines_over_a_summary = 14;
  step_ends();
  summarises_ = !options_.all && notes.chosen_cases > most_cases_with_rows;
  const std::string heading = heading_of(report, notes);
  fmt::print("{}\n", summarises_
                         ? reports::at_most_lines(reports::wrap_lines(heading), most_lines_over_a_summary)
                         : heading);
  std::fflush(stdout);
}

void RunPrinter::case_begins(const std::string& id, std::size_t done, std::size_t total) {
  constexpr std::size_t width = 20;
  is_last_case_ = done + 1 == total;
  if (log_) {
    log_->set_activity(fmt::format("case {} of {}: {:.85}", done + 1, total, id));
  } else {
    notify("\r[{:<{}}] {}/{} {:.45}\x1b[K", std::string(done * width / total, '#'), width, done, total, id);
  }
}

void RunPrinter::case_ends(const reports::CaseResult& /*result*/) {
  // The log keeps its activity between two cases, or a line that falls due just then would be lost.
  if (!log_ || is_last_case_) step_ends();
}

void RunPrinter::interrupted() { notify("\nulpgate: interrupted\n"); }

void RunPrinter::run_ends(const reports::Report& report) {
  step_ends();
  reports::Invocation invocation = reports::invocation_of(report, options_.program);
  if (options_.effort.timeout != gate::EffortOptions{}.timeout)
    invocation.run_options += fmt::format(" --timeout {}", options_.effort.timeout);
  const std::string text = summarises_ ? reports::terminal_summary(report, invocation)
                                       : reports::terminal_text(report, invocation);
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace ulpgate::cli
