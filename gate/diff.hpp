// What changed between two stored reports, or between two backends. These functions throw BadInput.
#pragma once

#include "gate/observer.hpp"
#include "gate/options.hpp"

namespace ulpgate::gate {

// False for two reports. One of each is refused.
bool are_backends(const std::string& before, const std::string& after);

// What makes a diff red.
struct FailingChanges {
  std::vector<reports::Change> changes;
  bool broken = false;
};
// From the names of changes, "broken" or "none". With no names, the usual changes.
FailingChanges failing_changes(const std::vector<std::string>& names);

reports::Diff diff_reports(const std::string& before, const std::string& after, const GateOptions& options);
// The diff is incomplete if it was interrupted.
reports::Diff diff_backends(const std::string& before, const std::string& after, const GateOptions& options,
                            RunObserver& observer);

RunOutcome outcome_of(const reports::Diff& diff, const CaseSelection& selection, RunObserver& observer);

}  // namespace ulpgate::gate
