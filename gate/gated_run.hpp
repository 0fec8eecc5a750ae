// What all runs that can fail share: the baseline, required and named cases, the report's file and the
// outcome.
#pragma once

#include "gate/baseline.hpp"

namespace ulpgate::gate {

struct PlannedCase {
  const harness::Case* subject;
  harness::Order order;
  std::optional<reports::Part> part{};  // in a shard
};

// Wherever a function takes `cases`, they are those of the whole run, with all its shards.
class GatedRun {
 public:
  // Reads the baseline, and checks that the report's file can be written. Throws BadInput.
  GatedRun(GateOptions options, RunObserver& observer);

  // Records the options in the session's report, and tells the observer that the run begins.
  void begin(Session& session) const;
  // Adds each result to the session's report, and completes that unless the run is interrupted. Up to `jobs`
  // cases run at once.
  void run(Session& session, const std::vector<PlannedCase>& plan, const CaseList& cases,
           std::size_t jobs = 1, const std::function<void(const reports::CaseResult&)>& on_result = {}) const;
  // Gives a result its final status, and returns the facts that went into it.
  reports::GateFacts decide(const harness::Case& subject, reports::CaseResult& result,
                            const Rerun& rerun) const;
  // Once all cases have run. A report without this is an interrupted one.
  void complete(reports::Report& report, const CaseList& cases) const;
  // Writes the report's file. `may_be_idle` is for a shard that has nothing to run while others have.
  RunOutcome finish(const reports::Report& report, bool may_be_idle = false) const;

  bool writes_a_file() const { return output_ && output_->is_a_file(); }
  std::vector<reports::CaseResult> lost_cases(const CaseList& cases) const {
    return baseline_ ? baseline_->lost_cases(cases) : std::vector<reports::CaseResult>();
  }
  std::string fingerprint_of_baseline() const { return baseline_ ? baseline_->fingerprint() : "none"; }

 private:
  GateOptions options_;
  RunObserver& observer_;
  std::optional<Baseline> baseline_;
  std::optional<reports::OutputFile> output_;
};

}  // namespace ulpgate::gate
