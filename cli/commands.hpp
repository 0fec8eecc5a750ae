// The commands, each with what its command line said. Each returns the exit status.
#pragma once

#include "gate/catalogue_run.hpp"
#include "harness/build/build.hpp"

namespace ulpgate::cli {

enum ExitStatus : std::uint8_t { success = 0, gate_failed = 1, bad_input = 2, nothing_ran = 3 };
inline ExitStatus exit_status(gate::RunOutcome outcome) { return static_cast<ExitStatus>(outcome); }

struct Options : gate::GateOptions {
  std::string program;  // as it was typed
  std::optional<std::string> effort_name;
  std::optional<std::string> seed_text;
  std::optional<std::string> backend;
  gate::LongRunOptions long_run;

  std::vector<std::string> files;  // reports, backends, or arrays
  std::vector<std::string> fail_on;
  std::string format = "markdown";
  bool all = false;  // print every case, however many there are

  harness::Recipe recipe;
  std::vector<std::string> own_libraries;
  std::vector<std::string> includes;
  std::vector<std::string> include_dirs;
  std::optional<std::string> cache;

  std::string expr;
  std::string subject;  // a function or a formula
  std::string type;
  std::string result_type;
  std::vector<std::string> ranges;
  std::string name;
  harness::operations::Settings settings;
  std::vector<std::string> arguments;  // an input, and for `eval` first the words that name its case
  bool json = false;
  bool draft_limits = false;
  std::vector<std::string> other_reports;
  bool mutate = false;

  harness::Check as_check() const {
    return {expr, subject, type, result_type, fmt::format("{}", fmt::join(ranges, ",")), name, settings};
  }
};

// From the words on the command line to a command. Throws BadInput, and whatever the command throws.
ExitStatus dispatch(std::vector<std::string> words);

// To standard output where there is no file.
void deliver(const std::optional<reports::OutputFile>& output, const std::string& text);

ExitStatus run(const Options& options);
ExitStatus list(const Options& options);
ExitStatus eval(const Options& options);
ExitStatus truth(const Options& options);
ExitStatus judge(const Options& options);
ExitStatus selftest(const Options& options);
ExitStatus inputs(const Options& options);
ExitStatus check(const Options& options);
ExitStatus build(const Options& options);
ExitStatus diff(const Options& options);
ExitStatus draft(const Options& options);
ExitStatus render(const Options& options);
ExitStatus table(const Options& options);
ExitStatus merge(const Options& options);
ExitStatus worker(const Options& options);

}  // namespace ulpgate::cli
