#include "gate/mutate.hpp"

#include "gate/session.hpp"
#include "gate/status.hpp"
#include "reports/models.hpp"
#include "suites/selftest/harmless.hpp"

namespace ulpgate::gate {
namespace {

void mutate_case(Session& session, harness::Order order, bool named_in_full, MutationResults& results) {
  const std::string& id = order.case_id;
  reports::CaseResult sound = session.run(order);
  decide_status(sound, {.named_in_full = named_in_full});
  if (sound.status == reports::Status::unsupported) return;
  // A case that is red anyway would seem to catch everything.
  if (sound.is_red()) {
    results.unproved.push_back(fmt::format("RED    {} fails before it is spoiled: {}", id, sound.reason));
    return;
  }
  ++results.cases;
  for (std::size_t way = 1; way < harness::mutation_names.size(); ++way) {
    order.request.mutation = static_cast<harness::Mutation>(way);
    // On the emulator it is caught only if every model catches it.
    const std::vector<reports::CaseResult> by_model = reports::distinct_results(session.run(order));
    const reports::CaseResult& mutated =
        *std::ranges::min_element(by_model, {}, &reports::CaseResult::is_red);
    if (mutated.is_red()) {
      ++results.caught;
    } else if (const std::string why = suites::why_harmless(mutated, order.request.mutation); !why.empty()) {
      results.harmless[why][id].push_back(harness::mutation_names[way]);
    } else {
      ++results.green;
      results.unproved.push_back(fmt::format("GREEN  {} {}: it is {}, with {} outputs spoiled", id,
                                             harness::mutation_names[way], name_of(mutated.status),
                                             mutated.spoiled));
    }
  }
}

}  // namespace

MutationResults mutate_cases(const GateOptions& options, const std::optional<std::string>& backend,
                             RunObserver& observer) {
  const CaseList cases = choose_from_catalogue(options.cases, backend);
  const BudgetFiles files(options.budgets);
  harness::Client client = open_backend(backend, options.emulation);
  Session session(options, client);
  observer.run_begins(session.report, session.notes);
  MutationResults results;
  for (std::size_t done = 0; const harness::Case* each : cases) {
    observer.case_begins(each->id, done++, cases.size());
    mutate_case(session, session.order_for(each->id, files), options.cases.names_in_full(each->id), results);
    observer.case_ends({});
  }
  return results;
}

RunOutcome outcome_of(const MutationResults& results, RunObserver& observer) {
  if (!results.unproved.empty()) return RunOutcome::red;
  if (results.cases != 0) return RunOutcome::green;
  observer.notice("nothing ran: this backend has none of these cases");
  return RunOutcome::nothing_ran;
}

}  // namespace ulpgate::gate
