// Holds a user's own kernels to the user's limits. How the kernels are run is up to the session.
#pragma once

#include "gate/gated_run.hpp"
#include "gate/user_limits.hpp"

namespace ulpgate::gate {

class UserChecks {
 public:
  // `file` is the file that lists the checks, or empty for a single check. Everything that can be refused
  // without a backend is refused here, with BadInput.
  UserChecks(const std::vector<harness::ListedCheck>& checks, const std::string& file, GateOptions options,
             RunObserver& observer);
  UserChecks(const UserChecks&) = delete;
  UserChecks& operator=(const UserChecks&) = delete;

  // Leaves the finished report in the session. Each order that the session gets has the check's fields, which
  // are what harness::run_check needs. Given an `input`, only that is tried. Throws BadInput.
  RunOutcome run(Session& session, const std::vector<std::string>& input = {}) const;

  // For one input of one check. Both throw BadInput unless the options choose exactly one.
  const harness::Case& only_case() const;
  reports::CaseResult evaluate(Session& session, const std::vector<std::string>& input) const;

 private:
  harness::Order order_for(const std::string& id, const Session& session) const;

  std::map<std::string, std::pair<harness::Case, harness::Check>> by_id_;
  CaseList cases_;  // in the user's order
  CaseSelection selection_;
  RunObserver& observer_;
  std::optional<UserLimits> limits_;
  std::optional<GatedRun> gated_;
};

}  // namespace ulpgate::gate
