#include "gate/gated_run.hpp"

#include <unordered_map>

#include "gate/second_opinion.hpp"
#include "gate/status.hpp"
#include "reports/json.hpp"
#include "reports/wording.hpp"

namespace ulpgate::gate {
namespace {

// Cases that run at once finish in any order.
void put_in_order(std::vector<reports::CaseResult>& results, const CaseList& cases) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (const harness::Case* each : cases) places.emplace(each->id, places.size());
  std::ranges::sort(results, {}, [&](const reports::CaseResult& result) { return places.at(result.id); });
}

}  // namespace

GatedRun::GatedRun(GateOptions options, RunObserver& observer)
    : options_(std::move(options)), observer_(observer) {
  if (options_.baseline.path)
    baseline_.emplace(options_.baseline, options_.cases, options_.emulation.has_value());
  output_ = open_output(options_);
}

void GatedRun::begin(Session& session) const {
  reports::RunOptions& recorded = session.report.options;
  recorded.baseline = options_.baseline.path.value_or("");
  recorded.slack = slack_of(options_.baseline);
  recorded.regressions_only = options_.baseline.regressions_only;
  recorded.command = options_.output.command;
  if (baseline_) session.notes.since_baseline = toolchain_changes(baseline_->report(), session.report);
  observer_.run_begins(session.report, session.notes);
}

void GatedRun::run(Session& session, const std::vector<PlannedCase>& plan, const CaseList& cases,
                   std::size_t jobs, const std::function<void(const reports::CaseResult&)>& on_result) const {
  reports::Report& report = session.report;
  std::vector<harness::Scheduler::Job> orders;
  orders.reserve(plan.size());
  for (const PlannedCase& each : plan) orders.push_back({each.subject, each.order});
  session.plan(std::move(orders), jobs);
  std::vector<bool> is_done(plan.size());
  bool was_interrupted = false;
  try {
    for (std::size_t done = 0; done < plan.size(); ++done) {
      const auto first_unfinished = std::find(is_done.begin(), is_done.end(), false) - is_done.begin();
      observer_.case_begins(plan[first_unfinished].order.case_id, done, plan.size());
      auto [place, result] = session.run_next();
      is_done[place] = true;
      const auto& [subject, order, part] = plan[place];
      const reports::GateFacts facts =
          decide(*subject, result, {report, order, std::bind_front(&Session::run, &session)});
      if (part) result.part = {part->place, part->first_start, facts};
      observer_.case_ends(report.cases.emplace_back(std::move(result)));
      if (on_result) on_result(report.cases.back());
    }
  } catch (const harness::Interrupted&) {
    was_interrupted = true;
    observer_.interrupted();
  }
  put_in_order(report.cases, cases);
  if (!was_interrupted) complete(report, cases);
}

reports::GateFacts GatedRun::decide(const harness::Case& subject, reports::CaseResult& result,
                                    const Rerun& rerun) const {
  ask_second_opinion(subject, result);
  reports::GateFacts facts = baseline_ ? baseline_->compare(subject, result, rerun) : reports::GateFacts{};
  // Budget files whose ranges miss every input of a user's case have limited nothing.
  const auto has_entry = [](const reports::RegionResult& region) {
    return region.budget && region.budget->basis != budgets::Basis::none;
  };
  if (facts.objection.empty() && !options_.budgets.empty() && reports::is_users_own(result.id) &&
      result.ran() && std::ranges::none_of(result.all_regions(), has_entry))
    facts = {"no limit of the budget files covers any of its inputs"};
  facts.required = matches_any(options_.cases.require, result.id);
  facts.named_in_full = options_.cases.names_in_full(result.id);
  // A baseline excuses a failure, but not that a required case went unchecked.
  if (facts.required &&
      (result.status == reports::Status::error || !why_requirement_is_unmet(result).empty()))
    facts.excusable = false;
  decide_status(result, facts);
  return facts;
}

void GatedRun::complete(reports::Report& report, const CaseList& cases) const {
  report.complete = true;
  if (report.shard && report.shard->index != 1) return;
  std::uint64_t place = cases.size();
  for (reports::CaseResult& lost : lost_cases(cases)) {
    if (report.shard) lost.part = {place++};
    report.cases.push_back(std::move(lost));
  }
}

RunOutcome GatedRun::finish(const reports::Report& report, bool may_be_idle) const {
  observer_.run_ends(report);
  if (output_) output_->replace_with(reports::json_text(report));

  if (report.is_green()) return RunOutcome::green;
  const auto is_unsupported = [](const reports::CaseResult& each) {
    return each.status == reports::Status::unsupported || each.named_but_unsupported;
  };
  if (!report.complete || !std::ranges::all_of(report.cases, is_unsupported)) return RunOutcome::red;
  // Other ranks have cases to run, so it is not true of the whole that nothing ran.
  if (may_be_idle && std::ranges::any_of(report.cases, &reports::CaseResult::is_red)) return RunOutcome::red;
  observer_.notice(report.shard ? "nothing ran in shard " + describe(*report.shard)
                                : "nothing ran: this backend has none of these cases");
  return may_be_idle ? RunOutcome::green : RunOutcome::nothing_ran;
}

}  // namespace ulpgate::gate
