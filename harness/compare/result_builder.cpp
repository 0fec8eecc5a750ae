#include "harness/compare/result_builder.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "harness/compare/conclusion.hpp"
#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

constexpr std::size_t kept_samples = reports::Figures::kept_samples;

bool has_size(const JudgedOutput& judged) { return judged.judgement.error.mismatch == Mismatch::none; }

// Mismatches first, then by size. The input and the output break ties, so that no order of arrival shows.
bool is_worse(const JudgedOutput& a, const JudgedOutput& b) {
  const auto order = [](const JudgedOutput& judged) {
    return std::tuple(has_size(judged), -judged.judgement.error.ulp);
  };
  return order(a) != order(b) ? order(a) < order(b) : std::tie(a.point, a.got) < std::tie(b.point, b.got);
}

bool is_among_worst(const std::vector<JudgedOutput>& list, const JudgedOutput& judged) {
  return list.size() < kept_samples || is_worse(judged, list.back());
}

// A file may have several outputs for one input. The input is then listed once, with the worst of them.
void keep_if_among_worst(std::vector<JudgedOutput>& list, const JudgedOutput& judged) {
  if (!is_among_worst(list, judged)) return;
  if (const auto same = std::ranges::find(list, judged.point, &JudgedOutput::point); same != list.end()) {
    if (!is_worse(judged, *same)) return;
    list.erase(same);
  }
  list.insert(std::ranges::lower_bound(list, judged, is_worse), judged);
  if (list.size() > kept_samples) list.pop_back();
}

bool is_worst_by(double Error::* measure, const std::optional<JudgedOutput>& kept,
                 const JudgedOutput& judged) {
  const double size = judged.judgement.error.*measure;
  const double most = kept ? kept->judgement.error.*measure : 0;
  return size > most || (kept && size == most && is_worse(judged, *kept));
}

reports::Sample to_sample(const Signature& signature, const JudgedOutput& judged) {
  const Error& error = judged.judgement.error;
  reports::Sample sample;
  for (int i = 0; i < signature.arity; ++i) {
    sample.args.push_back(value_text(signature.arguments[i], judged.point[i]));
    sample.eval_args.push_back(argument_text(signature.arguments[i], judged.point[i]));
  }
  sample.got = value_text(signature.result, judged.got);
  sample.expected = value_text(signature.result, judged.judgement.expected);
  if (judged.out_of_reach) sample.exact = "some finite number; it is out of the reference's reach";
  if (judged.truth) sample.exact = decimal_text(*judged.truth);
  sample.verdict = verdict_names.at(static_cast<std::size_t>(judged.judgement.verdict));
  if (!has_size(judged)) sample.mismatch = name_of(error.mismatch);
  sample.ulp = error.ulp;
  sample.steps = error.steps;
  sample.absolute = error.absolute;
  return sample;
}

}  // namespace

void ResultBuilder::RegionOutputs::consider(const JudgedOutput& judged) {
  const Verdict verdict = judged.judgement.verdict;
  if (verdict == Verdict::undecided) return;
  raise_to(tally.largest, judged.judgement.error);
  if (verdict == Verdict::fail) keep_if_among_worst(failed, judged);
  if (verdict == Verdict::known || verdict == Verdict::allowed) keep_if_among_worst(excused, judged);
  if (!has_size(judged)) return;
  keep_if_among_worst(worst, judged);
  if (is_worst_by(&Error::absolute, worst_absolute, judged)) worst_absolute = judged;
  if (is_worst_by(&Error::relative, worst_relative, judged)) worst_relative = judged;
}

// Whether `consider` could change anything that a report shows. That has relative errors only under a limit
// on them.
bool ResultBuilder::RegionOutputs::could_keep(const JudgedOutput& judged, const Limit& limit) const {
  const Verdict verdict = judged.judgement.verdict;
  const Error& error = judged.judgement.error;
  const Error& largest = tally.largest;
  if (error.steps > largest.steps || error.nearby_ulp > largest.nearby_ulp ||
      error.out_of_range > largest.out_of_range)
    return true;
  if (verdict == Verdict::fail && is_among_worst(failed, judged)) return true;
  if ((verdict == Verdict::known || verdict == Verdict::allowed) && is_among_worst(excused, judged))
    return true;
  return has_size(judged) &&
         (is_among_worst(worst, judged) || is_worst_by(&Error::absolute, worst_absolute, judged) ||
          (limit.max_rel >= 0 && is_worst_by(&Error::relative, worst_relative, judged)));
}

void ResultBuilder::RegionOutputs::merge(const RegionOutputs& other) {
  tally.merge(other.tally);
  for (const auto* list : {&other.worst, &other.failed, &other.excused}) {
    for (const JudgedOutput& judged : *list) consider(judged);
  }
  if (other.worst_absolute) consider(*other.worst_absolute);
  if (other.worst_relative) consider(*other.worst_relative);
}

void ResultBuilder::count(Tally& tally, const JudgedOutput& judged, std::uint64_t times) const {
  tally.count(judged.judgement, times);
  tally.repeats += times - 1;
  const Verdict verdict = judged.judgement.verdict;
  if (verdict == Verdict::fail || verdict == Verdict::known)
    tally.note_wrong(decode(subject_.signature.result, judged.got));
  const bool out_of_reach = judged.out_of_reach && has_size(judged);
  tally.out_of_reach += out_of_reach ? times : 0;
  if (out_of_reach || verdict == Verdict::undecided) tally.note_unjudged(x_of(judged.point));
}

bool ResultBuilder::is_unpromised(const JudgedOutput& judged) const {
  return judged.judgement.verdict <= Verdict::unbounded && !budget_.has_promise_for(judged.region);
}

void ResultBuilder::add_if_unpromised(const JudgedOutput& judged, std::uint64_t times) {
  if (is_unpromised(judged)) unpromised_.add(judged.point, judged.judgement.error, times);
}

void ResultBuilder::add(const JudgedOutput& judged, std::uint64_t times) {
  indeterminate_ += judged.is_indeterminate ? times : 0;
  if (judged.judgement.verdict == Verdict::left_out) return;
  RegionOutputs& outputs = regions_[judged.region];
  count(outputs.tally, judged, times);
  outputs.consider(judged);
  bands_.add(judged.point, judged.judgement.error, times);
  add_if_unpromised(judged, times);
}

bool ResultBuilder::could_set_a_record(const JudgedOutput& judged) const {
  const auto outputs = regions_.find(judged.region);
  const Error& error = judged.judgement.error;
  return outputs == regions_.end() ||
         outputs->second.could_keep(judged, budget_.rule_for(judged.region).promise) ||
         bands_.would_rise(judged.point, error) ||
         (is_unpromised(judged) && unpromised_.would_rise(judged.point, error));
}

void ResultBuilder::add_without_record(const JudgedOutput& judged) {
  count(regions_[judged.region].tally, judged, 1);
  const Error sizeless{judged.judgement.error.mismatch};
  bands_.add(judged.point, sizeless, 1);
  if (is_unpromised(judged)) unpromised_.add(judged.point, sizeless, 1);
}

void ResultBuilder::add_find(const JudgedOutput& judged) {
  was_searched_ = true;
  RegionOutputs& outputs = regions_[judged.region];
  const Verdict verdict = judged.judgement.verdict;
  const bool telling =
      verdict == Verdict::fail || verdict == Verdict::known || outputs.tally.counts.inputs == 0;
  if (telling && counted_finds_.insert(judged.point).second) {
    count(outputs.tally, judged, 1);
    ++outputs.tally.finds;
    outputs.tally.known_finds += verdict == Verdict::known ? 1 : 0;
  }
  outputs.consider(judged);
  add_if_unpromised(judged, 0);
}

void ResultBuilder::add_counts(budgets::Region region, const Point& first_of_cell, const Counts& counts) {
  indeterminate_ += counts.indeterminate;
  if (counts.inputs == 0) return;
  Tally cell;
  cell.counts = counts;
  // The screen does not say what its wrong outputs were, so they may have been anything.
  cell.least_wrong = 0;
  cell.greatest_wrong = inf;
  if (counts.undecided != 0) cell.note_unjudged(x_of(first_of_cell));
  regions_[region].tally.merge(cell);
  bands_.add_cell(first_of_cell, counts.inputs, mismatches_in(counts));
  if (!budget_.has_promise_for(region))
    unpromised_.add_cell(first_of_cell, counts.inputs - counts.failed - counts.known, 0);
}

void ResultBuilder::add_unscreened(budgets::Region region, const Point& first, const Point& last,
                                   std::uint64_t count) {
  Tally& tally = regions_[region].tally;
  tally.unscreened += count;
  tally.note_unjudged(x_of(first));
  tally.note_unjudged(x_of(last));
}

void ResultBuilder::add_missed(const JudgedOutput& judged) {
  if (!counted_finds_.insert(judged.point).second) return;
  Counts& counts = regions_[judged.region].tally.counts;
  ++(judged.judgement.verdict == Verdict::fail ? counts.failed : counts.known);
  add_certified_record(judged);
}

void ResultBuilder::add_unconfirmed(const JudgedOutput& judged) {
  if (!counted_finds_.insert(judged.point).second) return;
  Tally& tally = regions_[judged.region].tally;
  count(tally, judged, 1);
  ++tally.repeats;
}

bool ResultBuilder::has_counted(budgets::Region region, Verdict verdict) const {
  const auto outputs = regions_.find(region);
  if (outputs == regions_.end()) return false;
  const Counts& counts = outputs->second.tally.counts;
  return (verdict == Verdict::fail ? counts.failed : counts.known) != 0;
}

void ResultBuilder::merge(const ResultBuilder& other) {
  for (const auto& [region, outputs] : other.regions_) regions_[region].merge(outputs);
  bands_.merge(other.bands_);
  unpromised_.merge(other.unpromised_);
  broken_guards_ += other.broken_guards_;
  indeterminate_ += other.indeterminate_;
}

void ResultBuilder::add_certified_record(const JudgedOutput& judged) {
  if (judged.judgement.verdict == Verdict::left_out) return;
  regions_[judged.region].consider(judged);
  bands_.add(judged.point, judged.judgement.error, 0);
  add_if_unpromised(judged, 0);
}

std::vector<reports::Sample> ResultBuilder::samples_of(const RegionOutputs& outputs,
                                                       const Limit& limit) const {
  std::vector<reports::Sample> samples;
  std::vector<Point> listed;
  const auto list = [&](const JudgedOutput& judged) {
    if (std::ranges::find(listed, judged.point) != listed.end()) return;
    listed.push_back(judged.point);
    samples.push_back(to_sample(subject_.signature, judged));
  };
  for (const JudgedOutput& judged : outputs.failed) {
    if (!has_size(judged)) list(judged);
  }
  for (const auto* others : {&outputs.worst, &outputs.failed, &outputs.excused})
    std::ranges::for_each(*others, list);
  if (limit.max_abs >= 0 && outputs.worst_absolute) list(*outputs.worst_absolute);
  if (limit.max_rel >= 0 && outputs.worst_relative) list(*outputs.worst_relative);
  return samples;
}

reports::CaseResult ResultBuilder::conclude(bool exhaustive) const {
  Tallies tallies{.regions = {}, .broken_guards = broken_guards_, .exhaustive = exhaustive};
  RegionOutputs total;
  for (const auto& [region, outputs] : regions_) {
    total.merge(outputs);
    (tallies.regions[region] = outputs.tally).worst = samples_of(outputs, budget_.rule_for(region).promise);
  }
  // A report lists no regions if there is only one, so the whole must then have its samples.
  tallies.worst = regions_.size() == 1 ? tallies.regions.begin()->second.worst : samples_of(total, {});
  if (indeterminate_ != 0) tallies.left_out["indeterminate"] = indeterminate_;
  reports::CaseResult result = conclusion(subject_.id, budget_, tallies);
  result.histogram = total.tally.histogram();
  if (total.tally.counts.misrounded != 0) result.by_input = bands_.list();
  const Counts& counts = total.tally.counts;
  if (regions_.size() > 1 || counts.failed + counts.known != 0 || was_searched_) {
    result.unpromised = unpromised_.list();
    std::erase_if(result.unpromised, [](const reports::Band& band) { return band.argument != "x"; });
  }
  return result;
}

}  // namespace ulpgate::harness
