// What the commands that judge cases share: the baseline, the printed table, the report and the exit status.
#pragma once

#include <optional>

#include "cli/baseline.hpp"

namespace ulpgate::cli {

struct Job {
  const harness::Case* subject;
  harness::Order order;
  std::optional<reports::Part> part{};  // in a shard
};

class Gate {
 public:
  // Reads the baseline's cases that the options' globs choose, and checks --out. Throws BadInput.
  explicit Gate(const Options& options);

  // Notes the options in the report, and ends the heading with what has changed since the baseline.
  void open(reports::Report& report) const;
  // Adds each job's result to the session's report, and completes that unless it is interrupted. `cases` are
  // those of all the shards.
  void run(Session& session, const std::vector<Job>& jobs, const Cases& cases,
           const std::function<void(const reports::Case&)>& on_result = {}) const;
  // Applies --baseline and --require.
  reports::Ruling hold(const harness::Case& subject, reports::Case& result, const Rerun& rerun) const;
  // Once all `cases` have run. A report without this is an interrupted one.
  void complete(reports::Report& report, const Cases& cases) const;
  // Prints the results, and writes --out.
  ExitStatus close(const reports::Report& report, bool may_be_idle = false) const;

  bool writes_a_file() const { return output_ && output_->is_a_file(); }
  std::vector<reports::Case> lost_cases(const Cases& cases) const;
  std::string fingerprint_of_baseline() const { return baseline_ ? baseline_->fingerprint() : "none"; }

 private:
  const Options& options_;
  std::optional<Baseline> baseline_;
  std::optional<reports::OutputFile> output_;
};

// "backend cuda: ...", and what its arithmetic is like.
void announce(const Session& session);

}  // namespace ulpgate::cli
