#include "harness/compare/tally.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

std::map<std::string, std::uint64_t> by_name(const MismatchCounts& counts) {
  std::map<std::string, std::uint64_t> named;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] != 0) named[std::string(mismatch_names[kind])] = counts[kind];
  }
  return named;
}

}  // namespace

void Tally::count(const Judgement& judgement, std::uint64_t times) {
  counts.inputs += times;
  counts.misrounded += judgement.is_misrounded() ? times : 0;
  count_exceptions(counts, judgement, [&](std::uint64_t& counter) { counter += times; });
}

void Tally::add(const Judgement& judgement, std::uint64_t times) {
  if (times == 0) return;
  count(judgement, times);
  raise_to(largest, judgement.error);
}

void Tally::note_unjudged(double x) {
  if (is_nan(x)) return;
  least_unjudged_x = std::min(least_unjudged_x, x);
  greatest_unjudged_x = std::max(greatest_unjudged_x, x);
}

void Tally::note_wrong(double output) {
  if (is_nan(output)) return;
  least_wrong = std::min(least_wrong, magnitude(output));
  greatest_wrong = std::max(greatest_wrong, magnitude(output));
  (is_negative(output) ? any_wrong_negative : any_wrong_positive) = true;
}

void Tally::merge(const Tally& other) {
  least_wrong = std::min(least_wrong, other.least_wrong);
  greatest_wrong = std::max(greatest_wrong, other.greatest_wrong);
  any_wrong_positive |= other.any_wrong_positive;
  any_wrong_negative |= other.any_wrong_negative;
  counts += other.counts;
  raise_to(largest, other.largest);
  for (const auto count : {&Tally::out_of_reach, &Tally::unscreened, &Tally::unbounded, &Tally::finds,
                           &Tally::known_finds, &Tally::repeats})
    this->*count += other.*count;
  least_unjudged_x = std::min(least_unjudged_x, other.least_unjudged_x);
  greatest_unjudged_x = std::max(greatest_unjudged_x, other.greatest_unjudged_x);
}

std::uint64_t mismatches_in(const Counts& counts) {
  return std::reduce(counts.mismatches.begin(), counts.mismatches.end()) +
         std::reduce(counts.allowed_mismatches.begin(), counts.allowed_mismatches.end());
}

std::array<std::uint64_t, bin_count> outputs_by_steps(const Counts& counts) {
  // Counts has the bins from two steps on. The other misrounded outputs are one step off, or have no size.
  std::array bins = counts.at_least;
  bins[1] = counts.misrounded - counts.flushed - mismatches_in(counts);
  bins[0] = bins[1] + counts.inputs - counts.undecided - counts.misrounded;
  for (std::size_t bin = 0; bin + 1 < bins.size(); ++bin) bins[bin] -= bins[bin + 1];
  return bins;
}

reports::Figures Tally::figures() const {
  reports::Figures figures;
  figures.inputs = counts.inputs;
  figures.undecided = counts.undecided;
  figures.misrounded = counts.misrounded;
  figures.failed = counts.failed;
  figures.known = counts.known;
  figures.flushed = counts.flushed;
  figures.unbounded = unbounded + out_of_reach;
  figures.out_of_reach = out_of_reach;
  figures.unscreened = unscreened;
  if (least_unjudged_x <= greatest_unjudged_x)
    figures.unjudged_x = {hex_text(least_unjudged_x), hex_text(greatest_unjudged_x)};
  if (least_wrong == greatest_wrong && counts.failed != 0) {
    const char* sign = any_wrong_positive == any_wrong_negative ? "" : any_wrong_positive ? "+" : "-";
    figures.only_wrong_output = sign + hex_text(least_wrong);
  }
  figures.finds = finds;
  figures.known_finds = known_finds;
  figures.repeats = repeats;
  figures.max_ulp = largest.ulp;
  figures.max_steps = largest.steps;
  figures.max_abs = largest.absolute;
  // A huge output beside a zero can be infinitely many ulps nearby off, which JSON cannot hold.
  const double nearby_ulp = std::min(largest.nearby_ulp, largest_figure);
  if (nearby_ulp != largest.ulp) figures.max_nearby_ulp = nearby_ulp;
  figures.max_out_of_range = largest.out_of_range;
  figures.mismatches = by_name(counts.mismatches);
  figures.allowed_mismatches = by_name(counts.allowed_mismatches);
  figures.worst = worst;
  return figures;
}

std::vector<reports::Bin> Tally::histogram() const {
  std::array outputs = outputs_by_steps(counts);
  outputs[0] -= out_of_reach;
  std::vector<reports::Bin> bins;
  bins.reserve(bin_count);
  for (int bin = 0; bin < bin_count; ++bin) bins.push_back({least_steps(bin), outputs.at(bin)});
  while (!bins.empty() && bins.back().count == 0) bins.pop_back();
  return bins;
}

}  // namespace ulpgate::harness
