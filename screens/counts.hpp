// How many outputs had each verdict, each kind of mismatch and each size of error.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "screens/judge.hpp"

namespace ulpgate {

using MismatchCounts = std::array<std::uint64_t, mismatch_kinds>;

// The histogram's bins, by the fewest steps that each holds.
constexpr int bin_count = 8;
constexpr std::uint64_t least_steps(int bin) { return bin < 2 ? bin : std::uint64_t{1} << (1 << (bin - 2)); }

struct Counts {
  std::uint64_t inputs = 0;
  std::uint64_t misrounded = 0;
  std::uint64_t failed = 0;
  std::uint64_t known = 0;
  std::uint64_t flushed = 0;
  std::uint64_t undecided = 0;
  MismatchCounts mismatches{};
  MismatchCounts allowed_mismatches{};
  std::array<std::uint64_t, bin_count> at_least{};  // so many steps off; kept from bin 2 on
  std::uint64_t indeterminate = 0;  // inputs left out, since a formula comes to 0 / 0 or the like there

  constexpr Counts& operator+=(const Counts& other) {
    inputs += other.inputs;
    misrounded += other.misrounded;
    failed += other.failed;
    known += other.known;
    flushed += other.flushed;
    undecided += other.undecided;
    for (std::size_t kind = 0; kind < mismatches.size(); ++kind) {
      mismatches[kind] += other.mismatches[kind];
      allowed_mismatches[kind] += other.allowed_mismatches[kind];
    }
    for (std::size_t bin = 0; bin < at_least.size(); ++bin) at_least[bin] += other.at_least[bin];
    indeterminate += other.indeterminate;
    return *this;
  }
};

// Calls increment(counter) for what is uncommon about a judgement: all but `inputs` and `misrounded`.
template <class Increment>
ULPGATE_PORTABLE void count_exceptions(Counts& counts, const Judgement& judgement,
                                       const Increment& increment) {
  const Verdict verdict = judgement.verdict;
  if (verdict == Verdict::fail) increment(counts.failed);
  if (verdict == Verdict::known) increment(counts.known);
  if (verdict == Verdict::flushed) increment(counts.flushed);
  if (verdict == Verdict::undecided) increment(counts.undecided);
  for (int bin = 2; bin < bin_count && judgement.error.steps >= least_steps(bin); ++bin)
    increment(counts.at_least[bin]);
  if (judgement.error.mismatch == Mismatch::none) return;
  MismatchCounts& kinds = verdict == Verdict::allowed ? counts.allowed_mismatches : counts.mismatches;
  increment(kinds[static_cast<std::size_t>(judgement.error.mismatch)]);
}

}  // namespace ulpgate
