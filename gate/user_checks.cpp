#include "gate/user_checks.hpp"

namespace ulpgate::gate {
namespace {

// A glob that matches nothing is most likely a mistake.
void check_globs(const CaseSelection& selection, const CaseList& cases) {
  std::vector<std::string> ids;
  for (const harness::Case* each : cases) ids.push_back(each->id);
  for (const auto* globs : {&selection.globs, &selection.skip, &selection.require}) {
    for (const std::string& glob : *globs) {
      const bool among_chosen = globs == &selection.require;
      if (std::ranges::any_of(ids, [&](const std::string& id) {
            return matches(glob, id) && (!among_chosen || selection.chooses(id));
          }))
        continue;
      throw BadInput(fmt::format("'{}' matches no check{}; {}", glob, among_chosen ? " that runs" : "",
                                 nearest(glob, ids)));
    }
  }
  if (std::ranges::none_of(ids, [&](const std::string& id) { return selection.chooses(id); }))
    throw BadInput("--skip leaves no check to run");
}

}  // namespace

UserChecks::UserChecks(const std::vector<harness::ListedCheck>& checks, const std::string& file,
                       GateOptions options, RunObserver& observer)
    : selection_(options.cases), observer_(observer) {
  std::map<std::string, Limit> listed;
  for (const auto& [check, limit] : checks) {
    const harness::Case subject = case_of(check);
    cases_.push_back(&by_id_.try_emplace(subject.id, subject, check).first->second.first);
    listed[subject.id] = limit;
  }
  check_globs(selection_, cases_);
  limits_.emplace(options, cases_, file, std::move(listed));
  // A single check must run, and a check that has gone from a file fails its baseline.
  if (options.cases.globs.empty()) options.cases.globs = {file.empty() ? cases_.front()->id : "check/*"};
  gated_.emplace(std::move(options), observer);
}

harness::Order UserChecks::order_for(const std::string& id, const Session& session) const {
  harness::Order order = session.order_for(id, limits_->budget_for(id, session.report.backend.toolchain));
  order.check = by_id_.at(id).second.fields();
  return order;
}

const harness::Case& UserChecks::only_case() const {
  CaseList chosen = cases_;
  std::erase_if(chosen, [&](const harness::Case* each) { return !selection_.chooses(each->id); });
  if (chosen.size() == 1) return *chosen.front();
  throw BadInput(fmt::format("'{}' matches {} checks; name one, such as {}", fmt::join(selection_.globs, " "),
                             chosen.size(), chosen.at(0)->id));
}

reports::CaseResult UserChecks::evaluate(Session& session, const std::vector<std::string>& input) const {
  limits_->explain(selection_, session.report.backend.toolchain, observer_);
  harness::Order order = order_for(only_case().id, session);
  order.request.arguments = input;
  return session.run(order);
}

RunOutcome UserChecks::run(Session& session, const std::vector<std::string>& input) const {
  limits_->explain(selection_, session.report.backend.toolchain, observer_);
  std::vector<PlannedCase> plan;
  for (const harness::Case* each : cases_) {
    if (selection_.chooses(each->id)) plan.push_back({each, order_for(each->id, session)});
  }
  if (!input.empty()) {
    for (PlannedCase& each : plan) {
      each.order.request.arguments = input;
      // So that the result is not taken for a baseline of all inputs.
      each.order.check["at"] = fmt::format("{}", fmt::join(input, ", "));
    }
  }
  session.notes.chosen_cases = plan.size();
  gated_->begin(session);
  gated_->run(session, plan, cases_);
  return gated_->finish(session.report);
}

}  // namespace ulpgate::gate
