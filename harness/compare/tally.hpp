// What the outputs of one region came to. Every way of judging counts with this.
#pragma once

#include <cstdint>
#include <vector>

#include "reports/report.hpp"
#include "screens/counts.hpp"

namespace ulpgate::harness {

std::uint64_t mismatches_in(const Counts& counts);
// How many outputs fall in each bin of the histogram.
std::array<std::uint64_t, bin_count> outputs_by_steps(const Counts& counts);

// The members that reports::Figures has too are explained there.
struct Tally {
  Counts counts;
  Error largest;
  std::uint64_t out_of_reach = 0;
  std::uint64_t unscreened = 0;
  std::uint64_t unbounded =
      0;  // though the region has a limit, as where a tensor's bound is too wide to tell
  std::uint64_t finds = 0;
  std::uint64_t known_finds = 0;
  std::uint64_t repeats = 0;
  double least_unjudged_x = inf;
  double greatest_unjudged_x = -inf;
  // The magnitudes of the numbers that failed or were known.
  double least_wrong = inf;
  double greatest_wrong = -inf;
  bool any_wrong_positive = false;
  bool any_wrong_negative = false;
  // Which outputs are worth showing depends on the kind of case, so its owner keeps these; `merge` does not.
  std::vector<reports::Sample> worst;

  // Leaves `largest` alone: of a tensor's outputs, only some have an error in ulps that means anything.
  void count(const Judgement& judgement, std::uint64_t times = 1);
  // Counts the outputs, and takes their error.
  void add(const Judgement& judgement, std::uint64_t times = 1);
  void note_unjudged(double x);
  void note_wrong(double output);
  void merge(const Tally& other);

  reports::Figures figures() const;
  // Of the outputs whose error has a size.
  std::vector<reports::Bin> histogram() const;
};

}  // namespace ulpgate::harness
