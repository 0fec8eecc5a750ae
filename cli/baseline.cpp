#include "cli/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/fingerprint.hpp"
#include "reports/compare.hpp"
#include "reports/input_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

using reports::Change;

reports::Output output_in(const reports::Sample& sample) {
  return {sample.got, sample.verdict == "flushed" ? "flushed" : sample.mismatch, sample.ulp};
}

}  // namespace

Baseline::Baseline(const Options& options)
    : options_(options),
      slack_(slack_of(options)),
      stored_(reports::read_unsharded_report(*options.baseline)) {
  const auto refuse = [&](const char* why) { throw BadInput(fmt::format("{}: {}", *options.baseline, why)); };
  if (!stored_.complete) refuse("its run was interrupted, so it cannot be a baseline");
  if (stored_.effort != "quick" && stored_.effort != "full") refuse("its effort is neither quick nor full");
  for (const reports::Case& each : stored_.cases) {
    if (is_chosen(options, each.id)) by_id_[each.id] = &each;
  }
  if (std::ranges::none_of(by_id_,
                           [](const auto& each) { return each.second->ran() || each.second->is_red(); }))
    refuse("this baseline ran none of the chosen cases");
}

bool Baseline::compare_on_other_inputs(const reports::Case& stored, reports::Case& result,
                                       const Rerun& rerun) const {
  reports::Comparison& comparison = *result.comparison;
  if (stored.exhaustive && !result.exhaustive) {
    const std::string why = reports::regression_from_exhaustive(stored, result, slack_);
    comparison.change = why.empty() ? Change::incomparable : Change::worse;
    comparison.reason = why.empty() ? "this sample is no worse than the baseline was on all inputs" : why;
    return true;
  }
  if (!rerun.run) return false;
  // The baseline's inputs are run as well, unless they cost more than was asked for.
  const bool same_effort = stored_.effort == rerun.report.effort;
  if (same_effort ? stored_.seed == rerun.report.seed : stored_.effort == "full") return false;
  harness::Order order = rerun.order;
  order.request.seed = stored_.seed;
  order.request.starts = 0;
  if (!same_effort) order.request.effort = harness::Effort::quick;
  const reports::Case again = rerun.run(order);
  comparison = *reports::compare(&stored, &again, true, slack_);
  return comparison.change != Change::incomparable;
}

void Baseline::retry_worst(const reports::Case& stored, reports::Comparison& comparison,
                           const Rerun& rerun) const {
  harness::Order order = rerun.order;
  for (const auto& [args, sample] : stored.worst_inputs()) {
    order.request.arguments = args;
    const reports::Output before = output_in(*sample);
    reports::Output after;
    // A host's compiler may give an array's body and its tail different code, and the input had either.
    const bool regressed = std::ranges::all_of(std::array{1024U, 1U}, [&](std::size_t copies) {
      order.request.copies = copies;
      const reports::Case alone = rerun.run(order);
      after = alone.figures.worst.empty() ? reports::Output{alone.reason, "error"}
                                          : output_in(alone.figures.worst.front());
      return reports::is_regression(before, after, slack_);
    });
    if (regressed)
      comparison.retried.push_back({args, sample->expected, sample->exact, Change::worse, before, after});
  }
  if (comparison.retried.empty() || comparison.change == Change::worse) return;
  comparison.change = Change::worse;
  comparison.reason = fmt::format("{} of its worst inputs got worse", comparison.retried.size());
}

reports::Ruling Baseline::weigh(const harness::Case& subject, reports::Case& result,
                                const Rerun& rerun) const {
  const auto found = by_id_.find(result.id);
  const reports::Case* stored = found == by_id_.end() ? nullptr : found->second;
  const bool left_for_full_effort = !result.ran() && result.reason.find("--effort full") != std::string::npos;
  if (left_for_full_effort) return {};
  const bool same_options = stored_.effort == rerun.report.effort && stored_.seed == rerun.report.seed;
  result.comparison = reports::compare(stored, &result, same_options, slack_);
  if (!result.comparison || result.comparison->change == Change::added) return {};

  reports::Comparison& comparison = *result.comparison;
  if (stored->ran() && result.ran() && !reports::ask_the_same(*stored, result))
    return {"it cannot be held to the baseline: " + comparison.reason};
  const bool both_ran =
      stored->status != reports::Status::error && result.status != reports::Status::error && result.ran();
  const bool compared = !both_ran || comparison.change != Change::incomparable ||
                        compare_on_other_inputs(*stored, result, rerun);
  // Equal digests speak for every input but those that a search added.
  const bool settled = comparison.change == Change::identical && !stored->search;
  if (rerun.run && both_ran && !settled && result.cells && !reports::has_undefined_results(result) &&
      (!subject.procedure || subject.procedure->repeats_an_input()))
    retry_worst(*stored, comparison, rerun);

  if (comparison.change == Change::worse) return {"worse than the baseline: " + comparison.reason};
  if (comparison.change == Change::removed) return {"the baseline ran it, but " + comparison.reason};
  if (!compared && !rerun.run) return {"it cannot be held to the baseline: " + comparison.reason};
  const bool unmet_requirement = matches_any(options_.require, result.id) &&
                                 (!both_ran || result.figures.unbounded == result.figures.inputs);
  return {.excusable = options_.regressions_only && stored->is_red() && compared && !unmet_requirement};
}

std::string Baseline::fingerprint() const {
  Fingerprint print;
  print.add(fmt::format("{} {} {} {}", stored_.effort, stored_.seed, slack_, options_.regressions_only));
  for (const auto& [id, stored] : by_id_) {
    print.add(fmt::format("{} {} {} {} {}", id, name_of(stored->status), stored->digest, stored->input_digest,
                          stored->figures.max_ulp));
  }
  return print.text();
}

std::vector<reports::Case> Baseline::lost_cases(const Cases& cases) const {
  std::set<std::string_view> known;
  for (const harness::Case* each : cases) known.insert(each->id);
  std::vector<reports::Case> lost;
  for (const auto& [id, stored] : by_id_) {
    if (!stored->ran() || known.contains(id)) continue;
    lost.push_back(reports::without_figures(id, reports::Status::fail,
                                            "the baseline ran it, but there is no such case now"));
    lost.back().comparison = reports::compare(stored, nullptr, true, slack_);
  }
  return lost;
}

}  // namespace ulpgate::cli
