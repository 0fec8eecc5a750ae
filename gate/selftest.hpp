// Plants faults in kernels, and sees whether each is caught. A fault's twin is the same kernel without the
// fault, and must pass, so that it is the fault that was caught.
#pragma once

#include <tuple>

#include "gate/session.hpp"
#include "suites/selftest/faults.hpp"

namespace ulpgate::gate {

struct FaultResult {
  std::string diagnosis;
  std::string diagnosis_of_twin;
  bool ran = false;
  bool caught = false;  // with a diagnosis that the table of faults expects
  bool twin_passes = false;
};

// Only one worker lives at a time, since a GPU may admit only one process.
class FaultTest {
 public:
  // Takes the backend that is to be proved, and ends its worker. Throws Unavailable.
  explicit FaultTest(harness::Client chosen);
  FaultTest(const FaultTest&) = delete;
  FaultTest& operator=(const FaultTest&) = delete;
  ~FaultTest();

  // This comes first. Faults in one case share its twin.
  void run_twins(const std::vector<suites::Fault>& faults);
  FaultResult examine(const suites::Fault& fault) const;

 private:
  reports::CaseResult run_case(harness::Client& client, const suites::Fault& fault) const;
  std::filesystem::path linked_folder(const std::string& name,
                                      const std::vector<std::filesystem::path>& modules);

  BudgetFiles shipped_;
  harness::Emulation emulation_;
  // The faulty kernels, beside a sound screen and beside a wrong one.
  std::filesystem::path folder_;
  std::filesystem::path folder_with_wrong_screen_;
  std::filesystem::path temporary_;  // holds those of the two that are made of links
  std::map<std::tuple<std::string, bool, std::optional<double>>, reports::CaseResult> twins_;
};

RunOutcome outcome_of(const std::vector<FaultResult>& results, RunObserver& observer);

}  // namespace ulpgate::gate
