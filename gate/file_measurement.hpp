// Holds outputs that were made elsewhere, and stored in files, to the user's limits.
#pragma once

#include <istream>

#include "gate/gated_run.hpp"
#include "gate/user_limits.hpp"
#include "harness/operations/judge_files.hpp"
#include "harness/outputs/rows.hpp"

namespace ulpgate::gate {

// The case for the truth, the types and the range of `what`, whose other fields are not read. Its inputs are
// those of the catalogue's case for the function and type, if there is one. Throws BadInput.
harness::Case case_of_files(const harness::Check& what);

harness::PartCounts part_counts_of(const harness::Case& subject);

// Its functions throw BadInput.
class FileMeasurement {
 public:
  // `paths` is one file of rows, one archive, or an array for each argument and then one for the result.
  FileMeasurement(const harness::Check& what, const std::vector<std::string>& paths, GateOptions options,
                  RunObserver& observer);

  // Reads and judges all the rows. It cannot be interrupted, so a caller may run it in a thread of its own.
  reports::CaseResult measure() const;
  // Takes what `measure` returned, or nothing if the caller has stopped waiting for that.
  RunOutcome finish(std::optional<reports::CaseResult> measured);

 private:
  harness::Case subject_;
  harness::Check what_;
  RunObserver& observer_;
  UserLimits limits_;
  Session session_;
  std::optional<GatedRun> gated_;
  std::vector<std::unique_ptr<std::istream>> streams_;
  std::unique_ptr<harness::Rows> rows_;
  std::optional<harness::operations::StoredCall> stored_call_;  // in place of rows, for a tensor operation
};

}  // namespace ulpgate::gate
