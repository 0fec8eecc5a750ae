#include "gate/diff_flushing.hpp"

#include <cstdlib>

#include "gate/allow_flushing.hpp"
#include "reports/answer/severity.hpp"
#include "reports/compare/conditions.hpp"
#include "reports/compare/flushing.hpp"

namespace ulpgate::gate {
namespace {

// The session's report, with its case run again under its own limits, but with flushing allowed.
reports::Report run_allowing_flushing(Session& session, const BudgetFiles& files) {
  reports::Report report = session.report;
  harness::Order order = session.order_for(report.cases.front().id, files);
  allow_flushing(order.request.budget.entries);
  report.cases = {session.run(order)};
  return report;
}

// The harness counts an output as flushed only if it would otherwise break its limit. A flushed output that
// is within the limit, or has none, looks like any other error that grew. So this runs the case with a limit
// that only a correctly rounded result meets: then all that flushing explains is counted, and the errors in
// the figures are all of another cause. Nobody has promised that limit, so its failures are dropped.
reports::CaseResult run_counting_all_flushing(Session& session, const reports::CaseChange& change) {
  budgets::Entry exact;
  exact.limit.allow_ftz = true;
  exact.source = "ulpgate diff";
  budgets::Budget budget{{exact}};
  exact.limit.max_steps = 0;
  // A sweep is slow where many outputs are over their limit, and only the ranges whose bits changed are
  // compared.
  for (const reports::ChangedRange& range : change.comparison.ranges) {
    const double from = std::strtod(range.from.c_str(), nullptr);
    const double to = is_finite(from) ? std::strtod(range.to.c_str(), nullptr) : from;
    exact.ranges = {{0, false, std::min(from, to), std::max(from, to)}};
    if (change.after->cells->swept) budget.entries.push_back(exact);
  }
  if (!change.after->cells->swept) budget.entries.front().limit = exact.limit;
  harness::Order order = session.order_for(change.id, std::move(budget));
  order.request.starts = 0;
  reports::CaseResult result = session.run(order);
  if (result.status == reports::Status::fail) result.status = reports::Status::measured;
  result.figures.failed = 0;
  if (result.cells) result.cells->failed.clear();
  return result;
}

// Nothing if the case could not be run in that way.
std::optional<reports::Comparison> compare_unflushed_outputs(const reports::CaseChange& change, double slack,
                                                             Session& old_run, Session& new_run) {
  const reports::CaseResult before = run_counting_all_flushing(old_run, change);
  const reports::CaseResult after = run_counting_all_flushing(new_run, change);
  if (!before.ran() || !after.ran() || before.is_red() || after.is_red()) return std::nullopt;
  const std::uint64_t flushed = reports::excess_of(after.figures.flushed, before.figures.flushed);
  // Whatever made it worse, it was not flushing.
  if (flushed == 0) return change.comparison;
  reports::Comparison rest = reports::compare_but_for_flushing(before, after, slack);
  const reports::Changes& inputs = change.comparison.inputs.value();
  if (rest.change < reports::Change::worse && slack == 0 &&
      reports::excess_of(inputs.worse, flushed) > inputs.better) {
    rest.conclude(
        reports::Change::worse,
        "apart from those that were flushed, more inputs changed for the worse than for the better");
  }
  return rest;
}

}  // namespace

void settle_flushing(reports::CaseChange& change, const reports::Diff& diff, Session& old_run,
                     Session& new_run, const BudgetFiles& files) {
  using reports::Severity;
  // Two backends can show more than their two reports did.
  change.only_flushing.reset();
  if (change.comparison.change != reports::Change::worse || !diff.has_comparable_results(change) ||
      (!diff.allow_ftz && !diff.newly_flushes() && change.after->figures.flushed == 0))
    return;

  const bool needs_other_limits =
      !diff.allow_ftz && reports::severity_of(change, diff).severity == Severity::broken;
  const reports::Report before = needs_other_limits ? run_allowing_flushing(old_run, files) : old_run.report;
  const reports::Report after = needs_other_limits ? run_allowing_flushing(new_run, files) : new_run.report;
  const reports::Diff allowing = reports::diff_of(before, after, diff.slack);
  if (allowing.cases.empty() || !allowing.has_comparable_results(allowing.cases.front())) return;

  const reports::SeverityFinding found = reports::severity_of(allowing.cases.front(), allowing);
  std::optional<reports::Comparison> rest;
  if (found.severity != Severity::broken && change.comparison.inputs && change.after->cells) {
    rest = compare_unflushed_outputs(change, diff.slack, old_run, new_run);
  } else {
    rest = reports::compare_but_for_flushing(before.cases.front(), after.cases.front(), diff.slack);
    if (found.severity == Severity::broken) {
      if (rest->change != reports::Change::worse)
        rest->conclude(reports::Change::worse, found.reason, found.errors);
    } else if (after.cases.front().figures.flushed == 0) {
      rest = change.comparison;
    }
  }
  if (rest) reports::account_for_flushing(change, *rest, diff.allow_ftz);
}

}  // namespace ulpgate::gate
