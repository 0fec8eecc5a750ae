#include "gate/selftest.hpp"

#include <cstdlib>

#include "gate/status.hpp"
#include "harness/backend/installation.hpp"
#include "suites/selftest/diagnosis.hpp"

namespace ulpgate::gate {
namespace {

using suites::Fault;

// For the workers that start from now on.
void plant(const std::string& fault) { setenv("ULPGATE_FAULT", fault.c_str(), 1); }

auto key_of_twin(const Fault& fault) { return std::tuple(fault.case_id, fault.is_swept(), fault.max_steps); }

}  // namespace

FaultTest::FaultTest(harness::Client chosen) {
  namespace fs = std::filesystem;
  const std::string& platform = chosen.backend().toolchain.platform;
  installed_ = harness::installed_selftest(platform);
  const fs::path faulty_module = installed_ / "faulty.so";
  if (!fs::exists(faulty_module)) {
    throw harness::Unavailable(fmt::format("this build has no faulty kernels for {}: {} is missing", platform,
                                           faulty_module.string()),
                               true);
  }
  std::error_code missing;
  if (chosen.name() == platform ||
      fs::equivalent(chosen.name(), harness::installed_backend(platform), missing))
    return;
  std::string name = fs::temp_directory_path() / "ulpgate-selftest-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
  linked_ = name;
  const fs::path own = fs::absolute(chosen.name());
  for (const fs::path& module : {faulty_module, own / "screen.so", own / "platform.so"}) {
    if (fs::exists(module)) fs::create_symlink(module, linked_ / module.filename());
  }
}

FaultTest::~FaultTest() {
  std::error_code ignored;
  if (!linked_.empty()) std::filesystem::remove_all(linked_, ignored);
}

void FaultTest::run_twins(const std::vector<Fault>& faults) {
  plant("");
  harness::Client client(folder());
  for (const Fault& fault : faults) {
    if (!twins_.contains(key_of_twin(fault))) twins_[key_of_twin(fault)] = run_case(client, fault);
  }
}

FaultResult FaultTest::examine(const Fault& fault) const {
  reports::CaseResult faulty;
  reports::CaseResult twin = twins_.at(key_of_twin(fault));
  try {
    plant(fault.name);
    harness::Client client(fault.trait == suites::Trait::wrong_screen ? (installed_ / "wrong_screen").string()
                                                                      : folder());
    faulty = run_case(client, fault);
    // A worker that was kept would still have the fault.
    plant("");
    if (fault.trait == suites::Trait::fatal) twin = run_case(client, fault);
  } catch (const harness::Unavailable& refusal) {
    faulty = reports::without_figures(fault.case_id, reports::NotRunCause::unsupported, refusal.what());
    decide_status(faulty);
  }
  const std::string diagnosis = suites::diagnosis_of(faulty);
  return {.diagnosis = diagnosis,
          .diagnosis_of_twin = suites::diagnosis_of(twin),
          .ran = faulty.status != reports::Status::unsupported,
          .caught = faulty.is_red() && matches_any(fault.diagnoses, diagnosis),
          .twin_passes = twin.status == reports::Status::pass && (twin.exhaustive || !fault.is_swept())};
}

reports::CaseResult FaultTest::run_case(harness::Client& client, const Fault& fault) const {
  Session session({}, client);
  harness::Order order = session.order_for(fault.case_id, shipped_);
  if (fault.is_swept()) order.request.effort = harness::Effort::full;
  if (fault.max_steps) (order.request.budget = {}).entries.emplace_back().limit.max_steps = *fault.max_steps;
  return session.run(order);
}

RunOutcome outcome_of(const std::vector<FaultResult>& results, RunObserver& observer) {
  if (std::ranges::all_of(results, [](const FaultResult& each) { return each.caught && each.twin_passes; }))
    return RunOutcome::green;
  if (std::ranges::any_of(results, &FaultResult::ran)) return RunOutcome::red;
  observer.notice("nothing ran: none of these faults could be planted");
  return RunOutcome::nothing_ran;
}

}  // namespace ulpgate::gate
