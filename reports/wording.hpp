// The phrases that the terminal and every rendered format share.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reports/diff.hpp"

namespace ulpgate::reports {

// Pieces of shell commands, already quoted.
struct Invocation {
  std::string program;
  std::string options;      // those that `eval` and `run` share
  std::string run_options;  // those of `run` alone
  // Where the cases are a user's own, the words that repeat them all. These are not yet quoted.
  std::vector<std::string> command{};
};
Invocation invocation_of(const Report& report, const std::string& program);

// "a lower bound, from a search of 1.07e+11 inputs"
std::string describe(const Search& search);
// "2 of 4"
std::string describe(const Shard& shard);

// It has no control characters.
struct EvidenceLine {
  std::string text;
  bool is_command = false;
};

// What built and ran a report, and when, as names and values.
std::vector<std::pair<std::string, std::string>> facts_of(const Report& report);
// The name of the one fact that has no bearing on the results.
constexpr const char* date_fact = "date";
// "emulated as gfx90a, not run on a GPU"; empty for real hardware.
std::string describe_emulation(const BackendDescription& backend);
// "keeps subnormals, fuses multiply-add, exact division, exact sqrt"; empty if nothing was probed.
std::string describe_arithmetic(const BackendDescription& backend);
// "12 identical, 1 worse"
std::string describe_baseline(const Report& report);
std::string describe_totals(const Diff& diff);

std::string describe_budget(const std::optional<budgets::Entry>& budget);
// "1.931 ulp, 2 steps", or "nan mismatch"
std::string describe_error(const Sample& sample);
// "x in [1, 2)", from the ends of a Band.
std::string describe_range(const std::string& argument, const std::string& from, const std::string& to);

// A case of `judge` has no command for one input, and gets the one for all. A function that was given to
// libulpgate has none at all.
std::string eval_command(const std::string& id, const std::vector<std::string>& args,
                         const Invocation& invocation);

// The inputs that show why a case is red, with the commands that repeat them; last, the one that runs it.
std::vector<EvidenceLine> evidence(const CaseResult& result, const Invocation& invocation);
// Where and how a case changed; last, the command that shows it in each run.
std::vector<EvidenceLine> evidence(const CaseChange& change, const Diff& diff, const std::string& program);

}  // namespace ulpgate::reports
