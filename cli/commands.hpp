// The commands, each with what its command line said. Each returns the exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::cli {

enum ExitStatus : std::uint8_t { success = 0, gate_failed = 1, bad_input = 2, nothing_ran = 3 };

struct Options {
  std::string program;             // as it was typed
  std::vector<std::string> words;  // after it, less --out
  std::vector<std::string> globs;
  std::optional<std::string> backend;
  std::optional<std::string> effort;
  std::optional<std::string> seed;
  std::optional<std::uint64_t> search;
  std::vector<std::string> search_from;
  std::vector<std::string> skip;
  std::vector<std::string> require;
  std::vector<std::string> budgets;
  double timeout = 1800;
  std::optional<std::string> shard;
  bool resume = false;
  std::optional<std::string> out;

  std::vector<std::string> files;  // reports, backends, or arrays
  std::optional<double> max_ulp;
  std::optional<double> max_steps;
  std::optional<double> max_abs;
  std::optional<double> max_rel;
  bool allow_ftz = false;
  std::optional<std::string> baseline;
  std::optional<double> slack;
  bool regressions_only = false;
  std::vector<std::string> fail_on;
  std::string format;

  std::string platform;
  std::optional<std::string> compiler;
  std::string flags;
  std::vector<std::string> architectures;
  std::optional<std::string> eigen;
  std::vector<std::string> only;

  std::string expr;
  std::string result_type;
  std::string name;
  std::vector<std::string> ranges;
  std::vector<std::string> includes;
  std::vector<std::string> include_dirs;
  std::optional<std::string> cache;

  std::string subject;  // a case or a function
  std::string type;
  std::vector<std::string> arguments;
  bool json = false;
  bool limits = false;
  std::vector<std::string> other_reports;
  bool mutate = false;
};

ExitStatus run(const Options& options);
ExitStatus list(const Options& options);
ExitStatus eval(const Options& options);
ExitStatus truth(const Options& options);
ExitStatus judge(const Options& options);
ExitStatus selftest(const Options& options);
ExitStatus mutate(const Options& options);  // selftest --mutate
ExitStatus inputs(const Options& options);
ExitStatus check(const Options& options);
ExitStatus build(const Options& options);
ExitStatus diff(const Options& options);
ExitStatus draft(const Options& options);
ExitStatus render(const Options& options);
ExitStatus merge(const Options& options);
ExitStatus worker(const Options& options);

}  // namespace ulpgate::cli
