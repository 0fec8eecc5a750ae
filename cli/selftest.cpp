#include "gate/selftest.hpp"

#include "cli/printer.hpp"
#include "cli/signals.hpp"
#include "gate/mutate.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

void print_row(std::string_view verdict, std::string_view fault, std::string_view twin, std::string text) {
  fmt::print("{:<7} {:<30} {:<5} {}\n", verdict, fault, twin, one_line(std::move(text)));
  std::fflush(stdout);
}

gate::RunOutcome plant_faults(const Options& options, RunPrinter& printer) {
  const std::vector<suites::Fault> faults = suites::select_faults(options.cases.globs);
  harness::Client chosen = gate::open_backend(options.backend, options.emulation);
  std::string heading = fmt::format("backend {}\n", reports::describe(chosen.backend()));
  for (const std::string& reason : chosen.passed_over()) heading += fmt::format("  ({})\n", one_line(reason));
  gate::FaultTest test(std::move(chosen));
  fmt::print("{}\n", heading);
  std::fflush(stdout);

  test.run_twins(faults);
  print_row("", "fault", "twin", "diagnosis");
  std::vector<gate::FaultResult> results;
  for (const suites::Fault& fault : faults) {
    const gate::FaultResult& result = results.emplace_back(test.examine(fault));
    const char* not_caught = result.ran ? "MISSED" : "NOT RUN";
    print_row(result.caught ? "caught" : not_caught, fault.id(), result.twin_passes ? "pass" : "FAIL",
              result.diagnosis);
    if (!result.caught)
      fmt::print("        expected of {}: {}\n", fault.case_id, fmt::join(fault.diagnoses, " or "));
    if (!result.twin_passes) fmt::print("        its twin: {}\n", one_line(result.diagnosis_of_twin));
  }
  fmt::print("\n{0} of {2} faults caught; {1} of {2} sound twins pass\n",
             std::ranges::count_if(results, &gate::FaultResult::caught),
             std::ranges::count_if(results, &gate::FaultResult::twin_passes), faults.size());
  return gate::outcome_of(results, printer);
}

gate::RunOutcome spoil_cases(const Options& options, RunPrinter& printer) {
  const gate::MutationResults results = gate::mutate_cases(options, options.backend, printer);
  std::size_t harmless = 0;
  for (const auto& [why, by_case] : results.harmless) {
    fmt::print("no fault, as {}:\n", why);
    for (const auto& [id, ways] : by_case) {
      fmt::print("  {}: {}\n", id, fmt::join(ways, ", "));
      harmless += ways.size();
    }
  }
  for (const std::string& line : results.unproved) fmt::print("{}\n", one_line(line));
  fmt::print("\n{} cases spoiled in {} ways: {} caught, {} no fault, {} stay green\n", results.cases,
             harness::mutation_names.size() - 1, results.caught, harmless, results.green);
  return gate::outcome_of(results, printer);
}

}  // namespace

ExitStatus selftest(const Options& options) {
  catch_interrupts();
  RunPrinter printer(options);
  return exit_status(options.mutate ? spoil_cases(options, printer) : plant_faults(options, printer));
}

}  // namespace ulpgate::cli
