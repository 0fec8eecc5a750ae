// Settles the results of cases that were in a worker together when something went wrong there.
//
// When a worker crashes, hangs or faults the device, nothing says which case did it, and a case that lacked
// memory may have lacked it because of the others. So each is run again alone. But a fault that comes and
// goes is still a fault. What went wrong the first time is therefore forgiven only if something else explains
// it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "harness/worker/process.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

struct Suspect {
  std::string id;
  std::optional<reports::CaseResult> together{};  // none if the worker was lost first
  std::optional<reports::CaseResult> alone{};     // none if the run was interrupted first
};

// The result that stands for one of the `suspects`. `loss` is how the worker was lost, if it was.
reports::CaseResult settled_result(const Suspect& suspect, std::span<const Suspect> suspects,
                                   const std::optional<WorkerLost>& loss, double timeout_seconds);

}  // namespace ulpgate::harness
