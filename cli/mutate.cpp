// `selftest --mutate`: spoils the outputs of a backend's real cases, and lists those that stay green.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/gate.hpp"
#include "cli/named_cases.hpp"
#include "cli/notice.hpp"
#include "cli/progress.hpp"
#include "harness/worker/interrupts.hpp"
#include "suites/selftest/harmless.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

using harness::Mutation;

class MutationTest {
 public:
  MutationTest(const Options& options, Session& session) : options_(options), session_(session) {}

  void try_case(const std::string& id) {
    harness::Order order = session_.order_for(id);
    reports::Case sound = session_.run(order);
    fail_if_named_and_lacking(options_, sound);
    if (sound.status == reports::Status::unsupported) return;
    // A case that is red anyway would seem to catch everything.
    if (sound.is_red()) {
      unproved_.push_back(fmt::format("RED    {} fails before it is spoiled: {}", id, sound.reason));
      return;
    }
    ++cases_;
    for (std::size_t way = 1; way < harness::mutation_names.size(); ++way) {
      order.request.mutation = static_cast<Mutation>(way);
      weigh(session_.run(order), order.request.mutation);
    }
  }

  ExitStatus conclude() const {
    std::size_t harmless = 0;
    for (const auto& [why, by_case] : harmless_) {
      fmt::print("no fault, as {}:\n", why);
      for (const auto& [id, ways] : by_case) {
        fmt::print("  {}: {}\n", id, fmt::join(ways, ", "));
        harmless += ways.size();
      }
    }
    for (const std::string& line : unproved_) fmt::print("{}\n", one_line(line));
    fmt::print("\n{} cases spoiled in {} ways: {} caught, {} no fault, {} stay green\n", cases_,
               harness::mutation_names.size() - 1, caught_, harmless, green_);
    if (!unproved_.empty()) return gate_failed;
    if (cases_ != 0) return success;
    notify("ulpgate: nothing ran: this backend has none of these cases\n");
    return nothing_ran;
  }

 private:
  void weigh(const reports::Case& mutated, Mutation mutation) {
    const std::string_view way = harness::mutation_names.at(static_cast<std::size_t>(mutation));
    if (mutated.is_red()) {
      ++caught_;
    } else if (const std::string why = suites::why_harmless(mutated, mutation); !why.empty()) {
      harmless_[why][mutated.id].push_back(way);
    } else {
      ++green_;
      unproved_.push_back(fmt::format("GREEN  {} {}: it is {}, with {} outputs spoiled", mutated.id, way,
                                      name_of(mutated.status), mutated.spoiled));
    }
  }

  const Options& options_;
  Session& session_;
  std::size_t cases_ = 0;
  std::size_t caught_ = 0;
  std::size_t green_ = 0;
  std::map<std::string, std::map<std::string, std::vector<std::string_view>>>
      harmless_;  // by reason and case
  std::vector<std::string> unproved_;
};

}  // namespace

ExitStatus mutate(const Options& options) {
  harness::catch_interrupts();
  const Cases cases = choose_cases(options);
  const BudgetFiles files(options.budgets);
  Session session(options, options.backend, files);
  announce(session);
  fmt::print("\n");
  std::fflush(stdout);

  MutationTest test(options, session);
  {
    Progress progress(cases.size());
    for (const harness::Case* each : cases) {
      progress.begin(each->id);
      test.try_case(each->id);
      progress.end({});
    }
  }
  return test.conclude();
}

}  // namespace ulpgate::cli
