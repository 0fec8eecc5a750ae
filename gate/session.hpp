// One backend, and its report so far.
#pragma once

#include <functional>

#include "gate/budget_files.hpp"
#include "gate/case_toolchain.hpp"
#include "harness/worker/scheduler.hpp"

namespace ulpgate::gate {

// Opens a platform or a folder in a worker; by default a GPU if there is one. A kernel that no case calls
// would never be tested, and nothing would say so, so a backend that has one is refused with BadInput. Also
// throws Unavailable.
harness::Client open_backend(const std::optional<std::string>& choice, const harness::Emulation& emulation);

// Runs one case, in a worker or in this process, and returns what the harness found. May throw Interrupted.
using OrderRunner = std::function<reports::CaseResult(const harness::Order&)>;

class Session {
 public:
  // Both read the options' effort, budgets and allow_ftz, and throw BadInput.
  Session(const GateOptions& options, reports::BackendDescription backend, OrderRunner runner);
  Session(const GateOptions& options, harness::Client& client);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // With this run's effort, seed and search, and with flushing allowed if the options allow it.
  harness::Order order_for(const std::string& id, budgets::Budget budget) const;
  harness::Order order_for(const std::string& id, const BudgetFiles& files) const {
    return order_for(id, budgets::budget_for(id, toolchain_for_case(id, report.backend), files.entries()));
  }
  // Later orders are for this model of the emulator alone, or with none for them all.
  void keep_to_model(std::optional<emulator::Model> model) { request_.model = model; }
  // The result has the status that it earns by itself. It is not added to the report.
  reports::CaseResult run(const harness::Order& order);
  // Gives the cases that `run_next` is to run, and how many of them may run at once. More than one is only
  // for a session with a Client that has slots.
  void plan(std::vector<harness::Scheduler::Job> jobs, std::size_t at_once);
  // As `run`, for whichever of those finishes next.
  harness::Scheduler::Finished run_next();

  reports::Report report;
  RunNotes notes;

 private:
  reports::CaseResult with_status(reports::CaseResult result, const harness::Order& order);

  harness::Request request_;
  OrderRunner runner_;
  harness::Client* client_ = nullptr;
  double timeout_seconds_;
  std::vector<harness::Order> planned_;
  std::size_t next_planned_ = 0;  // where there is no scheduler
  std::optional<harness::Scheduler> scheduler_;
  std::map<std::string, std::vector<std::vector<std::string>>> search_seeds_;  // by case
};

}  // namespace ulpgate::gate
