#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <system_error>
#include <tuple>

#include "cli/budget_files.hpp"
#include "cli/commands.hpp"
#include "cli/notice.hpp"
#include "cli/open_backend.hpp"
#include "harness/backend/installation.hpp"
#include "harness/worker/client.hpp"
#include "reports/terminal.hpp"
#include "suites/selftest/diagnosis.hpp"
#include "suites/selftest/faults.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

using suites::Fault;
using suites::Trait;

constexpr const char* faulty_module = "faulty.so";

// Where the faulty kernels are loaded from. A backend that brings its own screen or platform module is to be
// proved with those, so then it is a temporary folder of links.
class FaultyFolder {
 public:
  explicit FaultyFolder(const harness::Client& chosen) {
    namespace fs = std::filesystem;
    const std::string& platform = chosen.backend().toolchain.platform;
    installed_ = harness::installed_selftest(platform);
    if (!fs::exists(installed_ / faulty_module)) {
      throw harness::Unavailable(fmt::format("this build has no faulty kernels for {}: {} is missing",
                                             platform, (installed_ / faulty_module).string()),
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
    for (const fs::path& module : {installed_ / faulty_module, own / "screen.so", own / "platform.so"}) {
      if (fs::exists(module)) fs::create_symlink(module, linked_ / module.filename());
    }
  }
  FaultyFolder(const FaultyFolder&) = delete;
  FaultyFolder& operator=(const FaultyFolder&) = delete;
  ~FaultyFolder() {
    std::error_code ignored;
    if (!linked_.empty()) std::filesystem::remove_all(linked_, ignored);
  }

  std::string for_twins() const { return linked_.empty() ? installed_ : linked_; }
  std::string for_fault(const Fault& fault) const {
    return fault.trait == Trait::wrong_screen ? (installed_ / "wrong_screen").string() : for_twins();
  }

 private:
  std::filesystem::path installed_;
  std::filesystem::path linked_;
};

// For the workers that start from now on.
void plant(const std::string& fault) { setenv("ULPGATE_FAULT", fault.c_str(), 1); }

struct Finding {
  reports::Case faulty;
  reports::Case twin;
};

// One worker lives at a time, since a GPU may admit only one process.
class Selftest {
 public:
  Selftest(const FaultyFolder& folder, double timeout) : folder_(folder), timeout_(timeout) {}

  // Faults in one case share its twin.
  void run_twins(const std::vector<Fault>& faults) {
    plant("");
    harness::Client client(folder_.for_twins());
    for (const Fault& fault : faults) {
      if (!twins_.contains(twin_of(fault))) twins_[twin_of(fault)] = run_case(client, fault);
    }
  }

  Finding examine(const Fault& fault) const {
    Finding finding{{}, twins_.at(twin_of(fault))};
    try {
      plant(fault.name);
      harness::Client client(folder_.for_fault(fault));
      finding.faulty = run_case(client, fault);
      // A worker that was kept would still have the fault.
      plant("");
      if (fault.trait == Trait::fatal) finding.twin = run_case(client, fault);
    } catch (const harness::Unavailable& refusal) {
      finding.faulty = reports::without_figures(fault.case_id, reports::Status::unsupported, refusal.what());
    }
    return finding;
  }

 private:
  using Twin = std::tuple<std::string, bool, std::optional<double>>;
  static Twin twin_of(const Fault& fault) { return {fault.case_id, fault.is_swept(), fault.max_steps}; }

  reports::Case run_case(harness::Client& client, const Fault& fault) const {
    harness::Order order{fault.case_id, {}};
    order.request.effort = fault.is_swept() ? harness::Effort::full : harness::Effort::quick;
    budgets::Budget& budget = order.request.budget;
    if (fault.max_steps) {
      budget.entries.emplace_back().limit.max_steps = *fault.max_steps;
    } else {
      budget = budgets::budget_for(fault.case_id, client.backend().toolchain, shipped_.entries());
    }
    return client.run(order, timeout_);
  }

  const FaultyFolder& folder_;
  double timeout_;
  BudgetFiles shipped_{std::vector<std::string>{}};
  std::map<Twin, reports::Case> twins_;
};

void print_row(std::string_view verdict, std::string_view fault, std::string_view twin, std::string text) {
  fmt::print("{:<7} {:<30} {:<5} {}\n", verdict, fault, twin, one_line(std::move(text)));
  std::fflush(stdout);
}

}  // namespace

ExitStatus selftest(const Options& options) {
  if (options.mutate) return mutate(options);
  const std::vector<Fault> faults = suites::select_faults(options.globs);
  harness::catch_interrupts();
  std::optional<harness::Client> chosen = open_backend(options.backend);
  const FaultyFolder folder(*chosen);
  fmt::print("backend {}\n", reports::describe(chosen->backend()));
  for (const std::string& reason : chosen->passed_over()) fmt::print("  ({})\n", one_line(reason));
  fmt::print("\n");
  std::fflush(stdout);
  chosen.reset();

  Selftest test(folder, options.timeout);
  test.run_twins(faults);
  print_row("", "fault", "twin", "diagnosis");
  std::size_t ran = 0;
  std::size_t caught = 0;
  std::size_t sound = 0;
  for (const Fault& fault : faults) {
    const auto [faulty, twin] = test.examine(fault);
    const std::string diagnosis = suites::diagnosis_of(faulty);
    const bool has_run = faulty.status != reports::Status::unsupported;
    const bool is_caught = faulty.is_red() && matches_any(fault.diagnoses, diagnosis);
    const bool is_sound = twin.status == reports::Status::pass && (twin.exhaustive || !fault.is_swept());
    print_row(is_caught ? "caught"
              : has_run ? "MISSED"
                        : "NOT RUN",
              fault.id(), is_sound ? "pass" : "FAIL", diagnosis);
    if (!is_caught)
      fmt::print("        expected of {}: {}\n", fault.case_id, fmt::join(fault.diagnoses, " or "));
    if (!is_sound) fmt::print("        its twin: {}\n", one_line(suites::diagnosis_of(twin)));
    ran += has_run ? 1 : 0;
    caught += is_caught ? 1 : 0;
    sound += is_sound ? 1 : 0;
  }
  fmt::print("\n{0} of {2} faults caught; {1} of {2} sound twins pass\n", caught, sound, faults.size());
  if (caught == faults.size() && sound == faults.size()) return success;
  if (ran != 0) return gate_failed;
  notify("ulpgate: nothing ran: none of these faults could be planted\n");
  return nothing_ran;
}

}  // namespace ulpgate::cli
