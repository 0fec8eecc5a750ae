#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdio>

#include "cli/budget_files.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "harness/compare/status.hpp"
#include "harness/worker/client.hpp"
#include "reports/json.hpp"
#include "reports/output_file.hpp"
#include "reports/terminal.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

using Cases = std::vector<const harness::Case*>;
using reports::Status;

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc{} || end != text.data() + text.size()) {
    throw BadInput(fmt::format("--seed takes a whole number from 0 to 2^64 - 1, not '{}'", text));
  }
  return seed;
}

Cases choose_cases(const Options& options) {
  Cases cases = suites::select(options.globs);
  suites::select(options.skip);
  std::erase_if(cases, [&](const harness::Case* each) { return matches_any(options.skip, each->id); });
  if (cases.empty()) throw BadInput("--skip leaves no case to run");
  suites::select(options.require);
  for (const std::string& glob : options.require) {
    if (std::ranges::none_of(cases, [&](const harness::Case* each) { return matches(glob, each->id); })) {
      throw BadInput(fmt::format("--require '{}' matches only cases that this run leaves out", glob));
    }
  }
  return cases;
}

std::optional<reports::OutputFile> open_output(const Options& options) {
  if (!options.out) return std::nullopt;
  for (const std::string& budget_file : options.budgets) {
    std::error_code missing;
    if (std::filesystem::equivalent(*options.out, budget_file, missing)) {
      throw BadInput(fmt::format("--out would overwrite the budget file '{}'", budget_file));
    }
  }
  return reports::OutputFile(*options.out);
}

void announce(const harness::Client& client, const reports::Report& report) {
  const std::vector<std::string>& reasons = client.passed_over();
  fmt::print("backend {}; effort {}, seed {}\n", reports::describe(report.backend), report.effort,
             report.seed);
  for (const std::string& reason : reasons) fmt::print("  ({})\n", one_line(reason));
  fmt::print("\n");
  std::fflush(stdout);
}

reports::Invocation invocation_of(const Options& options, const harness::Client& client) {
  reports::Invocation invocation{shell_word(options.program), " --backend " + shell_word(client.name()),
                                 fmt::format(" --effort {} --seed {}", options.effort, options.seed)};
  for (const std::string& file : options.budgets) invocation.options += " --budgets " + shell_word(file);
  if (options.timeout != Options{}.timeout)
    invocation.run_options += fmt::format(" --timeout {}", options.timeout);
  return invocation;
}

ExitStatus exit_status(const reports::Report& report) {
  if (!report.complete || report.count(Status::fail) + report.count(Status::error) != 0) return gate_failed;
  if (report.count(Status::unsupported) != report.cases.size()) return success;
  fmt::print(stderr, "ulpgate: nothing ran: this backend has none of these cases\n");
  return nothing_ran;
}

}  // namespace

ExitStatus run(const Options& options) {
  harness::Order order;
  order.request.effort =
      static_cast<harness::Effort>(choose("effort", options.effort, as_strings(harness::effort_names)));
  order.request.seed = parse_seed(options.seed);
  if (!(options.timeout > 0)) throw BadInput("--timeout takes a number of seconds above 0");
  const Cases cases = choose_cases(options);
  const BudgetFiles files(options.budgets);
  const std::optional<reports::OutputFile> output = open_output(options);

  // A reader that stops early, such as `head`, must not cost the report.
  std::signal(SIGPIPE, SIG_IGN);
  harness::catch_interrupts();
  harness::Client client(options.backend);
  reports::Report report{ULPGATE_VERSION,
                         references::library_version(),
                         client.backend(),
                         options.effort,
                         order.request.seed,
                         false,
                         {}};
  announce(client, report);
  files.warn_of_unused(report.backend.toolchain);

  Progress progress(cases.size());
  try {
    for (const harness::Case* each : cases) {
      progress.begin(each->id);
      order.case_id = each->id;
      order.request.budget = budgets::budget_for(each->id, report.backend.toolchain, files.entries());
      reports::Case& result = report.cases.emplace_back(client.run(order, options.timeout));
      if (matches_any(options.require, result.id)) harness::require_budget(result);
      progress.end(result);
    }
    report.complete = true;
  } catch (const harness::Interrupted&) {
    fmt::print(stderr, "\nulpgate: interrupted\n");
  }

  const std::string table = reports::terminal_text(report, invocation_of(options, client));
  std::fputs(table.c_str(), stdout);
  std::fflush(stdout);
  if (output) output->replace_with(reports::json_text(report));
  return exit_status(report);
}

}  // namespace ulpgate::cli
