#include "gate/selftest.hpp"

#include <cstdlib>

#include "gate/status.hpp"
#include "harness/backend/installation.hpp"
#include "reports/models.hpp"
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
  folder_ = harness::installed_selftest(platform);
  folder_with_wrong_screen_ = folder_ / "wrong_screen";
  const fs::path faulty_module = folder_ / "faulty.so";
  if (!fs::exists(faulty_module)) {
    throw harness::Unavailable(fmt::format("this build has no faulty kernels for {}: {} is missing", platform,
                                           faulty_module.string()),
                               true);
  }
  if (!chosen.backend().emulated.empty()) {
    emulation_ = chosen.backend().emulated;
    // It is the host's screen that judges an emulated sweep.
    folder_with_wrong_screen_ = linked_folder(
        "wrong_screen", {faulty_module, harness::installed_selftest("host") / "wrong_screen/screen.so"});
  }
  std::error_code missing;
  if (chosen.name() == platform ||
      fs::equivalent(chosen.name(), harness::installed_backend(platform), missing))
    return;
  // A backend that brings its own screen or platform module is to be proved with those.
  const fs::path own = fs::absolute(chosen.name());
  folder_ = linked_folder("kernels", {faulty_module, own / "screen.so", own / "platform.so"});
}

FaultTest::~FaultTest() {
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove_all(temporary_, ignored);
}

std::filesystem::path FaultTest::linked_folder(const std::string& name,
                                               const std::vector<std::filesystem::path>& modules) {
  namespace fs = std::filesystem;
  if (temporary_.empty()) {
    std::string pattern = fs::temp_directory_path() / "ulpgate-selftest-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    temporary_ = pattern;
  }
  fs::path folder = temporary_ / name;
  fs::create_directory(folder);
  for (const fs::path& module : modules) {
    if (fs::exists(module)) fs::create_symlink(module, folder / module.filename());
  }
  return folder;
}

void FaultTest::run_twins(const std::vector<Fault>& faults) {
  plant("");
  harness::Client client(folder_.string(), emulation_);
  for (const Fault& fault : faults) {
    if (!twins_.contains(key_of_twin(fault))) twins_[key_of_twin(fault)] = run_case(client, fault);
  }
}

FaultResult FaultTest::examine(const Fault& fault) const {
  reports::CaseResult faulty;
  reports::CaseResult twin = twins_.at(key_of_twin(fault));
  try {
    plant(fault.name);
    harness::Client client(
        (fault.trait == suites::Trait::wrong_screen ? folder_with_wrong_screen_ : folder_).string(),
        emulation_);
    faulty = run_case(client, fault);
    // A worker that was kept would still have the fault.
    plant("");
    if (fault.trait == suites::Trait::fatal) twin = run_case(client, fault);
  } catch (const harness::Unavailable& refusal) {
    faulty = reports::without_figures(fault.case_id, reports::NotRunCause::unsupported, refusal.what());
    decide_status(faulty);
  }
  const auto catches = [&](const reports::CaseResult& result) {
    return result.is_red() && matches_any(fault.diagnoses, suites::diagnosis_of(result));
  };
  // On the emulator every model must catch it, so the first that does not speaks for them all.
  const std::vector<reports::CaseResult> by_model = reports::distinct_results(faulty);
  const reports::CaseResult& shown = *std::ranges::min_element(by_model, {}, catches);
  return {.diagnosis =
              suites::diagnosis_of(shown) + (shown.model.empty() ? "" : ", under the model " + shown.model),
          .diagnosis_of_twin = suites::diagnosis_of(twin),
          .ran = faulty.status != reports::Status::unsupported,
          .caught = catches(shown),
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
