#include "gate/baseline.hpp"

#include <set>

#include "gate/fingerprint.hpp"
#include "gate/status.hpp"
#include "reports/compare.hpp"
#include "reports/compare/conditions.hpp"
#include "reports/compare/emulated.hpp"
#include "reports/compare/flushing.hpp"
#include "reports/input_file.hpp"

namespace ulpgate::gate {
namespace {

using reports::Change;

reports::ComparedOutput output_in(const reports::Sample& sample) {
  return {sample.got, sample.verdict == "flushed" ? "flushed" : sample.mismatch, sample.ulp};
}

bool is_no_worse(const reports::Comparison& comparison) { return comparison.change <= Change::better; }

// An error is often known only by the backend's own words, so the two reasons are compared whole, and neither
// is interpreted. Their numbers may differ, such as the seconds after which a case timed out.
bool is_the_same_error(const reports::CaseResult& stored, const reports::CaseResult& result) {
  const auto words = [](std::string reason) {
    std::erase_if(reason, [](char letter) { return (letter >= '0' && letter <= '9') || letter == '.'; });
    return reason;
  };
  // A disagreement is found only where a kernel has failed, so it says nothing of whether that kernel got
  // worse.
  return result.status == reports::Status::error &&
         result.cause != reports::NotRunCause::references_disagree &&
         words(stored.reason) == words(result.reason);
}

// A report lists the entries that were used, but not their order. Those for all inputs must come first, and
// a known failure after its promise.
budgets::Budget budget_in(const reports::CaseResult& stored) {
  budgets::Budget budget;
  for (const reports::RegionResult& region : stored.all_regions()) {
    if (region.budget) budget.entries.push_back(*region.budget);
    if (region.known_failure) budget.entries.push_back(*region.known_failure);
  }
  std::ranges::stable_sort(budget.entries, {}, [](const budgets::Entry& entry) {
    return std::pair(entry.is_known_failure(), !entry.ranges.empty());
  });
  return budget;
}

}  // namespace

Baseline::Baseline(const BaselineOptions& options, const CaseSelection& selection, bool is_emulated)
    : regressions_only_(options.regressions_only),
      slack_(slack_of(options)),
      stored_(reports::read_unsharded_report(options.path.value())) {
  const auto refuse = [&](const char* why) {
    throw BadInput(fmt::format("{}: {}", options.path.value(), why));
  };
  if (is_emulated && stored_.backend.emulated.empty())
    refuse("it ran on real hardware, so it is no baseline for an emulated run");
  if (!is_emulated && !stored_.backend.emulated.empty())
    refuse("it is emulated, so it is a baseline only for a run with --emulate");
  if (!stored_.complete) refuse("its run was interrupted, so it cannot be a baseline");
  if (stored_.effort != "quick" && stored_.effort != "full") refuse("its effort is neither quick nor full");
  for (const reports::CaseResult& each : stored_.cases) {
    if (selection.chooses(each.id)) by_id_[each.id] = &each;
  }
  if (std::ranges::none_of(by_id_,
                           [](const auto& each) { return each.second->ran() || each.second->is_red(); }))
    refuse("this baseline ran none of the chosen cases");
}

bool Baseline::quick_sample_changed(const reports::CaseResult& stored, const reports::CaseResult& result,
                                    const Rerun& rerun) const {
  if (!stored.cells || !stored.cells->quick) return false;
  const reports::QuickSample& sample = *stored.cells->quick;
  if (result.input_digest == sample.input_digest) return result.digest != sample.digest;
  harness::Order order = rerun.order;
  order.request.effort = harness::Effort::quick;
  order.request.seed = stored_.seed;
  order.request.starts = 0;
  const reports::CaseResult again = rerun.run(order);
  return !again.ran() || (again.input_digest == sample.input_digest && again.digest != sample.digest);
}

// The baseline's inputs cost far more than was asked for, so they are run only where there is a reason to.
std::optional<bool> Baseline::compare_with_larger_run(const reports::CaseResult& stored,
                                                      reports::CaseResult& result, const Rerun& rerun) const {
  // A sample of another seed is not part of the stored sample, and exceeds it here and there by chance.
  const bool is_part = stored.exhaustive || stored_.seed == rerun.report.seed;
  const reports::Comparison found = reports::compare_sample(stored, result, is_part ? slack_ : slack_ + 1);
  reports::Comparison& comparison = *result.comparison;
  if (!is_no_worse(found)) {
    const bool is_proven = stored.exhaustive && found.change == Change::worse;
    if (rerun.run && !is_proven) return std::nullopt;
    comparison.conclude_for_reason_of(is_proven ? Change::worse : Change::incomparable, found);
    return false;
  }
  if (rerun.run && found.change != Change::identical &&
      ((regressions_only_ && result.is_red()) || quick_sample_changed(stored, result, rerun)))
    return std::nullopt;
  comparison.reason = "only a sample was run, which is no worse than the baseline was on more inputs";
  return stored.exhaustive || found.change == Change::identical;
}

std::optional<reports::CaseResult> Baseline::run_on_stored_inputs(const reports::CaseResult& stored,
                                                                  const Rerun& rerun) const {
  harness::Order order = rerun.order;
  order.request.effort = stored_.effort == "full" ? harness::Effort::full : harness::Effort::quick;
  order.request.seed = stored_.seed;
  order.request.starts = 0;
  std::vector<harness::Order> orders;
  if (!has_same_options(rerun)) orders.push_back(order);
  // A tensor's data are chosen for the arithmetic that its budget declares.
  if (stored.tensor) {
    orders.push_back(order);
    orders.back().request.budget = budget_in(stored);
  }
  while (--order.request.input_edition > 0) orders.push_back(order);

  for (const harness::Order& each : orders) {
    reports::CaseResult again = rerun.run(each);
    if (!again.ran() || reports::had_the_same_inputs(stored, again, true)) return again;
  }
  return std::nullopt;
}

bool Baseline::compare_on_other_inputs(const reports::CaseResult& stored, reports::CaseResult& result,
                                       const Rerun& rerun) const {
  if (stored.exhaustive ? !result.exhaustive : stored_.effort == "full" && rerun.report.effort == "quick") {
    if (const std::optional<bool> shown = compare_with_larger_run(stored, result, rerun)) return *shown;
  }
  if (!rerun.run) return false;
  reports::Comparison& comparison = *result.comparison;
  const std::optional<reports::CaseResult> again = run_on_stored_inputs(stored, rerun);
  if (!again) {
    reports::find_regression_on_other_inputs(stored, result, has_same_options(rerun), slack_, comparison);
    return false;
  }
  comparison = *reports::compare(&stored, &*again, true, slack_);
  if (comparison.change == Change::identical) {
    comparison.reason = stored.status == result.status ? "" : reports::describe_new_status(stored, result);
    return true;
  }
  // The kernel has changed, so a failure that only the new inputs show may well be its own.
  if (is_no_worse(comparison) && result.is_red() && !again->is_red()) {
    comparison.change = Change::incomparable;
    comparison.reason = "its bits changed, and it fails only at inputs that the baseline did not try";
  }
  return is_no_worse(comparison);
}

void Baseline::retry_worst(const reports::CaseResult& stored, reports::Comparison& comparison,
                           const Rerun& rerun) const {
  harness::Order order = rerun.order;
  for (const auto& [args, sample] : stored.worst_inputs()) {
    order.request.arguments = args;
    const reports::ComparedOutput before = output_in(*sample);
    reports::ComparedOutput after;
    // A host's compiler may give an array's body and its tail different code, and the input had either.
    const bool regressed = std::ranges::all_of(std::array{1024U, 1U}, [&](std::size_t copies) {
      order.request.copies = copies;
      const reports::CaseResult alone = rerun.run(order);
      after = alone.figures.worst.empty() ? reports::ComparedOutput{alone.reason, "error"}
                                          : output_in(alone.figures.worst.front());
      const bool is_excused = rerun.report.options.allow_ftz && alone.figures.flushed != 0;
      return !is_excused && reports::is_regression(before, after, slack_);
    });
    if (regressed)
      comparison.retried.push_back({args, sample->expected, sample->exact, Change::worse, before, after});
  }
  if (comparison.retried.empty() || comparison.change == Change::worse) return;
  comparison.conclude(Change::worse,
                      fmt::format("{} of its worst inputs got worse", comparison.retried.size()));
}

reports::GateFacts Baseline::compare(const harness::Case& subject, reports::CaseResult& result,
                                     const Rerun& rerun) const {
  const auto found = by_id_.find(result.id);
  const reports::CaseResult* stored = found == by_id_.end() ? nullptr : found->second;
  if (stored == nullptr || stored_.backend.emulated.empty())
    return compare_alike(subject, stored, result, rerun);
  return compare_by_model(subject, *stored, result, rerun);
}

reports::GateFacts Baseline::compare_by_model(const harness::Case& subject, const reports::CaseResult& stored,
                                              reports::CaseResult& result, const Rerun& rerun) const {
  // Other inputs than these two results had may be the first to reach an instruction that is modelled.
  bool is_modelled = !stored.approximations.empty() || !result.approximations.empty();
  Rerun of_one_model = rerun;
  of_one_model.run = [&](const harness::Order& order) {
    reports::CaseResult again = rerun.run(order);
    is_modelled = is_modelled || !again.approximations.empty();
    return again;
  };
  std::vector<reports::Comparison> comparisons;
  std::vector<reports::GateFacts> facts;
  for (const reports::Model model : reports::all_models) {
    of_one_model.order.request.model = model;
    const reports::CaseResult before = reports::under_model(stored, model);
    reports::CaseResult after = reports::under_model(result, model);
    facts.push_back(compare_alike(subject, &before, after, of_one_model));
    if (!is_modelled || !after.comparison) {
      result.comparison = after.comparison;
      return facts.back();
    }
    comparisons.push_back(*after.comparison);
  }
  const reports::Comparison& joined = result.comparison.emplace(comparison_under_all_models(comparisons));
  const auto objects = [](const reports::GateFacts& each) { return !each.objection.empty(); };
  if (std::ranges::all_of(facts, objects) && joined.change == comparisons.front().change)
    return facts.front();
  // To pass would be a verdict too, and one that some model denies.
  if (std::ranges::any_of(facts, objects)) {
    const std::string& objection = std::ranges::find_if(facts, objects)->objection;
    return {"it cannot be held to the baseline: " + (joined.reason.empty() ? objection : joined.reason)};
  }
  return {.excusable = std::ranges::all_of(facts, &reports::GateFacts::excusable)};
}

reports::GateFacts Baseline::compare_alike(const harness::Case& subject, const reports::CaseResult* stored,
                                           reports::CaseResult& result, const Rerun& rerun) const {
  if (result.cause == reports::NotRunCause::needs_full_effort) return {};
  const bool same_options = has_same_options(rerun);
  result.comparison = reports::compare(stored, &result, same_options, slack_);
  if (!result.comparison || result.comparison->change == Change::added) return {};

  reports::Comparison& comparison = *result.comparison;
  const bool both_ran = stored->ran() && result.ran();
  if (both_ran && !reports::ask_the_same(*stored, result))
    return {"it cannot be held to the baseline: " + comparison.reason};
  if (both_ran && comparison.change == Change::worse && rerun.report.options.allow_ftz) {
    const reports::Comparison rest = reports::compare_but_for_flushing(*stored, result, slack_);
    if (rest.change == Change::worse) comparison.conclude_for_reason_of(Change::worse, rest);
    if (rest.change < Change::worse)
      comparison.conclude(Change::changed, "flushing to zero explains all that got worse");
  }
  bool shown_no_worse = stored->ran() ? is_no_worse(comparison) : is_the_same_error(*stored, result);
  if (both_ran && comparison.change == Change::incomparable &&
      !reports::had_the_same_inputs(*stored, result, same_options))
    shown_no_worse = compare_on_other_inputs(*stored, result, rerun);
  // Equal digests speak for every input but those that a search added.
  const bool settled = comparison.change == Change::identical && !stored->search;
  if (rerun.run && both_ran && !settled && result.cells && !reports::has_undefined_results(result) &&
      (!subject.procedure || subject.procedure->repeats_an_input()))
    retry_worst(*stored, comparison, rerun);

  if (comparison.change == Change::worse) return {"worse than the baseline: " + comparison.reason};
  if (comparison.change == Change::removed) return {"the baseline ran it, but " + comparison.reason};
  if (!shown_no_worse && both_ran && !rerun.run)
    return {"it cannot be held to the baseline: " + comparison.reason};
  if (!regressions_only_) return {};
  if (!shown_no_worse) return {result.is_red() ? "not excused, as " + comparison.reason : ""};
  return {.excusable = true};
}

std::string Baseline::fingerprint() const {
  Fingerprint print;
  print.add(fmt::format("{} {} {} {}", stored_.effort, stored_.seed, slack_, regressions_only_));
  for (const auto& [id, stored] : by_id_) {
    print.add(fmt::format("{} {} {} {} {}", id, name_of(stored->status), stored->digest, stored->input_digest,
                          stored->figures.max_ulp));
    for (const reports::CaseResult& other : stored->other_models) print.add(other.model + other.digest);
  }
  return print.text();
}

std::vector<reports::CaseResult> Baseline::lost_cases(const CaseList& cases) const {
  std::set<std::string_view> known;
  for (const harness::Case* each : cases) known.insert(each->id);
  std::vector<reports::CaseResult> lost;
  for (const auto& [id, stored] : by_id_) {
    if (!stored->ran() || known.contains(id)) continue;
    lost.push_back(reports::without_figures(id, reports::NotRunCause::unsupported, ""));
    decide_status(lost.back(), {"the baseline ran it, but there is no such case now"});
    lost.back().comparison = reports::compare(stored, nullptr, true, slack_);
  }
  return lost;
}

}  // namespace ulpgate::gate
