// Holds a run to a stored report. docs/diffs.md gives the rules.
#pragma once

#include "gate/session.hpp"

namespace ulpgate::gate {

// How a result came about, so that a baseline can try other inputs.
struct Rerun {
  const reports::Report& report;
  harness::Order order{};
  OrderRunner run{};  // none for outputs that were made elsewhere
};

class Baseline {
 public:
  // Throws BadInput, also for a report that would hold this run to nothing, and where only one of the two is
  // emulated.
  Baseline(const BaselineOptions& options, const CaseSelection& selection, bool is_emulated);
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;

  const reports::Report& report() const { return stored_; }

  // Sets the result's comparison, and returns any objection, or that a failure may be excused. The result
  // must have the status that it earns by itself. This may run the case again.
  reports::GateFacts compare(const harness::Case& subject, reports::CaseResult& result,
                             const Rerun& rerun) const;
  std::string fingerprint() const;
  // A failure for each chosen case that the baseline ran and this release does not have.
  std::vector<reports::CaseResult> lost_cases(const CaseList& cases) const;

 private:
  bool has_same_options(const Rerun& rerun) const {
    return stored_.effort == rerun.report.effort && stored_.seed == rerun.report.seed;
  }

  // As `compare`, for results of real hardware or of one of the emulator's models. `stored` may be null.
  reports::GateFacts compare_alike(const harness::Case& subject, const reports::CaseResult* stored,
                                   reports::CaseResult& result, const Rerun& rerun) const;
  reports::GateFacts compare_by_model(const harness::Case& subject, const reports::CaseResult& stored,
                                      reports::CaseResult& result, const Rerun& rerun) const;

  // These set the result's comparison, and answer whether it shows that nothing got worse.
  bool compare_on_other_inputs(const reports::CaseResult& stored, reports::CaseResult& result,
                               const Rerun& rerun) const;
  // Nothing if only a run on the baseline's own inputs can tell.
  std::optional<bool> compare_with_larger_run(const reports::CaseResult& stored, reports::CaseResult& result,
                                              const Rerun& rerun) const;

  bool quick_sample_changed(const reports::CaseResult& stored, const reports::CaseResult& result,
                            const Rerun& rerun) const;
  // Nothing if no order gives the baseline's inputs.
  std::optional<reports::CaseResult> run_on_stored_inputs(const reports::CaseResult& stored,
                                                          const Rerun& rerun) const;
  void retry_worst(const reports::CaseResult& stored, reports::Comparison& comparison,
                   const Rerun& rerun) const;

  bool regressions_only_;
  double slack_;
  reports::Report stored_;
  std::map<std::string, const reports::CaseResult*> by_id_;
};

}  // namespace ulpgate::gate
