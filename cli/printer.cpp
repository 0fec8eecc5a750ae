#include "cli/printer.hpp"

#include <unistd.h>

#include "cli/notice.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

void RunPrinter::notice(const std::string& text) { notify("ulpgate: {}\n", one_line(text)); }

void RunPrinter::run_begins(const reports::Report& report, const gate::RunNotes& notes) {
  const reports::BackendDescription& backend = report.backend;
  if (backend.toolchain.platform == budgets::platform_of_files) {
    fmt::print("outputs from {}\n", one_line(backend.device));
    for (const auto& [key, text] : report.cases.at(0).check) fmt::print("  {}: {}\n", key, one_line(text));
  } else {
    fmt::print("backend {}; effort {}, seed {}\n", reports::describe(backend), report.effort, report.seed);
  }
  if (report.shard) fmt::print("  shard {}\n", describe(*report.shard));
  if (!notes.gpu.empty()) fmt::print("  on GPU {} of its node\n", one_line(notes.gpu));
  for (const std::string& reason : notes.passed_over) fmt::print("  ({})\n", one_line(reason));
  if (!backend.arithmetic.empty()) fmt::print("  f32: {}\n", reports::describe_arithmetic(backend));
  for (const std::string& remark : notes.remarks) fmt::print("  ({})\n", one_line(remark));
  for (const auto& [what, before, after] : notes.since_baseline)
    fmt::print("  {}\n", one_line(fmt::format("since the baseline, {}: {} -> {}", what, before, after)));
  fmt::print("\n");
  std::fflush(stdout);
}

void RunPrinter::case_begins(const std::string& id, std::size_t done, std::size_t total) {
  constexpr std::size_t width = 20;
  done_ = done;
  total_ = total;
  if (isatty(STDERR_FILENO) != 0)
    notify("\r[{:<{}}] {}/{} {:.45}\x1b[K", std::string(done * width / total, '#'), width, done, total, id);
}

void RunPrinter::case_ends(const reports::CaseResult& result) {
  if (isatty(STDERR_FILENO) != 0) {
    notify("\r\x1b[K");
  } else if (result.seconds >= 2) {
    notify("{}/{} {}: {} in {:.0f} s\n", done_ + 1, total_, result.id, name_of(result.status),
           result.seconds);
  }
}

void RunPrinter::interrupted() { notify("\nulpgate: interrupted\n"); }

void RunPrinter::run_ends(const reports::Report& report) {
  reports::Invocation invocation = reports::invocation_of(report, options_.program);
  if (options_.effort.timeout != gate::EffortOptions{}.timeout)
    invocation.run_options += fmt::format(" --timeout {}", options_.effort.timeout);
  std::fputs(reports::terminal_text(report, invocation).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace ulpgate::cli
