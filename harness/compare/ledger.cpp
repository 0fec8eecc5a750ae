#include "harness/compare/ledger.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "harness/compare/conclusion.hpp"
#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

constexpr std::size_t kept_samples = reports::Figures::kept_samples;
constexpr std::array omission_names{"none", "indeterminate"};

bool has_size(const Judged& judged) { return judged.judgement.error.mismatch == Mismatch::none; }

// Mismatches first, then by size. The input breaks ties, so that no order of arrival shows.
bool is_worse(const Judged& a, const Judged& b) {
  const auto order = [](const Judged& judged) {
    return std::tuple(has_size(judged), -judged.judgement.error.ulp);
  };
  return order(a) != order(b) ? order(a) < order(b) : a.point < b.point;
}

void keep_if_among_worst(std::vector<Judged>& list, const Judged& judged) {
  if (list.size() == kept_samples && !is_worse(judged, list.back())) return;
  const auto place = std::ranges::lower_bound(list, judged, is_worse);
  if (place != list.end() && place->point == judged.point) return;
  list.insert(place, judged);
  if (list.size() > kept_samples) list.pop_back();
}

void raise_to(Error& largest, const Error& error) {
  largest.ulp = std::max(largest.ulp, error.ulp);
  largest.steps = std::max(largest.steps, error.steps);
  largest.absolute = std::max(largest.absolute, error.absolute);
  largest.relative = std::max(largest.relative, error.relative);
}

std::map<std::string, std::uint64_t> by_name(const MismatchCounts& counts) {
  std::map<std::string, std::uint64_t> named;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] != 0) named[std::string(mismatch_names[kind])] = counts[kind];
  }
  return named;
}

std::uint64_t total_mismatches(const Counts& counts) {
  return std::reduce(counts.mismatches.begin(), counts.mismatches.end()) +
         std::reduce(counts.allowed_mismatches.begin(), counts.allowed_mismatches.end());
}

// Of the outputs whose error has a size.
std::vector<reports::Bin> histogram_of(const Counts& counts, std::uint64_t out_of_reach) {
  std::array at_least = counts.at_least;
  at_least[1] = counts.misrounded - counts.flushed - total_mismatches(counts);
  at_least[0] = at_least[1] + counts.inputs - counts.undecided - counts.misrounded - out_of_reach;
  std::vector<reports::Bin> bins;
  for (int bin = 0; bin < bin_count && at_least.at(bin) != 0; ++bin) {
    bins.push_back({least_steps(bin), at_least.at(bin) - (bin + 1 < bin_count ? at_least.at(bin + 1) : 0)});
  }
  return bins;
}

reports::Sample to_sample(const Signature& signature, const Judged& judged) {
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

void Ledger::Account::consider(const Judged& judged) {
  const Verdict verdict = judged.judgement.verdict;
  if (verdict == Verdict::undecided) return;
  raise_to(largest, judged.judgement.error);
  if (verdict == Verdict::fail) keep_if_among_worst(failed, judged);
  if (verdict == Verdict::known || verdict == Verdict::allowed) keep_if_among_worst(excused, judged);
  if (has_size(judged)) keep_if_among_worst(worst, judged);
}

void Ledger::Account::merge(const Account& other) {
  counts += other.counts;
  out_of_reach += other.out_of_reach;
  raise_to(largest, other.largest);
  for (const auto* list : {&other.worst, &other.failed, &other.excused}) {
    for (const Judged& judged : *list) consider(judged);
  }
}

void Ledger::Account::count(const Judged& judged, std::uint64_t times) {
  counts.inputs += times;
  counts.misrounded += judged.judgement.is_misrounded() ? times : 0;
  out_of_reach += judged.out_of_reach && has_size(judged) ? times : 0;
  count_exceptions(counts, judged.judgement, [&](std::uint64_t& counter) { counter += times; });
}

void Ledger::add(const Judged& judged, std::uint64_t times) {
  left_out_.at(static_cast<std::size_t>(judged.omission)) += times;
  if (judged.judgement.verdict == Verdict::left_out) return;
  Account& account = accounts_[judged.region];
  account.count(judged, times);
  account.consider(judged);
  bands_.add(judged.point, judged.judgement.error, times);
}

void Ledger::add_omissions(const OmissionCounts& counts) {
  for (std::size_t kind = 0; kind < counts.size(); ++kind) left_out_[kind] += counts[kind];
}

void Ledger::add_find(const Judged& judged) {
  Account& account = accounts_[judged.region];
  const Verdict verdict = judged.judgement.verdict;
  const bool telling = verdict == Verdict::fail || verdict == Verdict::known || account.counts.inputs == 0;
  if (telling && counted_finds_.insert(judged.point).second) account.count(judged, 1);
  account.consider(judged);
}

void Ledger::add_counts(budgets::Region region, const Point& first_of_cell, const Counts& counts) {
  add_omissions(counts.left_out);
  if (counts.inputs == 0) return;
  accounts_[region].counts += counts;
  bands_.add_cell(first_of_cell, counts.inputs, total_mismatches(counts));
}

void Ledger::merge(const Ledger& other) {
  for (const auto& [region, account] : other.accounts_) accounts_[region].merge(account);
  bands_.merge(other.bands_);
  broken_guards_ += other.broken_guards_;
  add_omissions(other.left_out_);
}

void Ledger::add_witness(const Judged& judged) {
  if (judged.judgement.verdict == Verdict::left_out) return;
  accounts_[judged.region].consider(judged);
  bands_.add(judged.point, judged.judgement.error, 0);
}

reports::Figures Ledger::figures_of(const Account& account) const {
  const Counts& counts = account.counts;
  reports::Figures figures;
  figures.inputs = counts.inputs;
  figures.undecided = counts.undecided;
  figures.misrounded = counts.misrounded;
  figures.failed = counts.failed;
  figures.known = counts.known;
  figures.flushed = counts.flushed;
  figures.out_of_reach = account.out_of_reach;
  figures.max_ulp = account.largest.ulp;
  figures.max_steps = account.largest.steps;
  figures.max_abs = account.largest.absolute;
  figures.mismatches = by_name(counts.mismatches);
  figures.allowed_mismatches = by_name(counts.allowed_mismatches);

  std::vector<Point> listed;
  const auto list = [&](const Judged& judged) {
    if (std::ranges::find(listed, judged.point) != listed.end()) return;
    listed.push_back(judged.point);
    figures.worst.push_back(to_sample(subject_.signature, judged));
  };
  for (const Judged& judged : account.failed) {
    if (!has_size(judged)) list(judged);
  }
  for (const auto* others : {&account.worst, &account.failed, &account.excused})
    std::ranges::for_each(*others, list);
  return figures;
}

reports::Case Ledger::conclude() const {
  FiguresByRegion regions;
  Account total;
  std::uint64_t unbounded = 0;
  for (const auto& [region, account] : accounts_) {
    total.merge(account);
    const Limit promise = budget_.rule_for(region).promise;
    reports::Figures& figures = regions[region] = figures_of(account);
    figures.unbounded = promise.is_bounded() ? figures.out_of_reach : figures.inputs;
    if (promise.max_rel >= 0) figures.max_rel = account.largest.relative;
    unbounded += figures.unbounded;
  }
  std::vector<reports::Bin> histogram = histogram_of(total.counts, total.out_of_reach);
  total.counts.mismatches[static_cast<std::size_t>(Mismatch::overrun)] = broken_guards_;
  reports::Figures figures = figures_of(total);
  figures.unbounded = unbounded;
  reports::Case result = conclusion(subject_.id, budget_, std::move(figures), regions);
  result.histogram = std::move(histogram);
  if (total.counts.misrounded != 0) result.by_input = bands_.list();
  for (std::size_t kind = 1; kind < left_out_.size(); ++kind) {
    if (left_out_[kind] != 0) result.left_out[omission_names.at(kind)] = left_out_[kind];
  }
  return result;
}

}  // namespace ulpgate::harness
