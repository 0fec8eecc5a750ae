// The fast path: a branch-free look at a batch of outputs. It settles the batch only when there is nothing to
// say but figures; anything else goes to `judge`.
//
// Conditions are joined by & and |, since && would branch, and all compare 32-bit values, or GCC would not
// vectorise the loop.
#pragma once

#include <algorithm>
#include <cstdint>

#include "screens/digest.hpp"
#include "screens/evaluate.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::screen {

// A lane counts five bins of the histogram in one word.
constexpr int first_packed_bin = 2;
constexpr int packed_bins = 5;
constexpr int packed_bin_bits = 12;

struct LaneTotals {
  std::uint32_t inputs = 0;
  std::uint32_t misrounded = 0;
  Bits digest = 0;
  RecordKey ulp = 0;
  RecordKey steps = 0;
  RecordKey absolute = 0;
  std::uint64_t bins = 0;  // only glances add to these
  std::uint32_t mismatch_keys = 0;

  ULPGATE_DEVICE void merge(const LaneTotals& other) {
    inputs += other.inputs;
    misrounded += other.misrounded;
    digest += other.digest;
    mismatch_keys += other.mismatch_keys;
    ulp = ulp > other.ulp ? ulp : other.ulp;
    steps = steps > other.steps ? steps : other.steps;
    absolute = absolute > other.absolute ? absolute : other.absolute;
  }
};

// A task as a glance needs it. A figure under any one of the three limits meets the promise.
struct FastPathLimits {
  Figure ulp;
  Figure steps;
  Figure absolute;
  float lowest;
  float highest;
  Rounding rounding;
};

inline FastPathLimits fast_path_limits(const Task& task) {
  const Limit& promise = task.rule.promise;
  FastPathLimits limits{
      figure_of(std::max(promise.max_ulp, promise.max_nearby_ulp)),  // no error is more of the latter
      static_cast<Figure>(std::clamp(promise.max_steps + 1, promise.bit_exact ? 1.0 : 0.0, 4e9)),
      figure_of(promise.max_abs),
      static_cast<float>(task.conventions.lowest),
      static_cast<float>(task.conventions.highest),
      task.rounding};
  if (!promise.is_bounded()) limits.steps = ~Figure{0};
  if (promise.max_rel >= 0) {  // no glance measures it, so only a batch without error is settled
    limits.ulp = limits.steps = 0;
    limits.absolute = 1;
  }
  return limits;
}

template <Type type, bool directed>
ULPGATE_DEVICE std::uint32_t round_quickly(double value, Rounding rounding) {
  const std::uint32_t nearest = narrow<type>(value);
  if constexpr (!directed) return nearest;
  const double excess = magnitude(widen<type>(nearest)) - magnitude(value);
  const std::uint32_t side = high_word(excess);  // no excess is small enough to leave this zero
  const bool inexact = ((side << 1) != 0) & ((high_word(value) << 1) < 0xffe00000U);
  const bool negative = (high_word(value) >> 31) != 0;
  const bool outward =
      ((rounding == Rounding::upward) & !negative) | ((rounding == Rounding::downward) & negative);
  const bool fell_short = (side >> 31) != 0;
  return nearest + ((inexact & outward & fell_short) ? 1 : 0) - ((inexact & !outward & !fell_short) ? 1 : 0);
}

struct QuickError {
  std::uint32_t needs_slow_path;
  Figure ulp;
  Figure steps;
  Figure absolute;
};

// The truth lies between `one` and `other`.
template <Type type, bool directed>
ULPGATE_DEVICE QuickError quick_error_of(const FastPathLimits& limits, std::uint32_t got, double one,
                                         double other) {
  constexpr Format format = format_of(type);
  constexpr auto sign = static_cast<std::uint32_t>(format.sign_bit());
  constexpr auto infinite = static_cast<std::int32_t>(format.infinity());

  const std::uint32_t expected = round_quickly<type, directed>(one, limits.rounding);
  const bool rounds_alike = expected == round_quickly<type, directed>(other, limits.rounding);
  const auto got_size = static_cast<std::int32_t>(got & (sign - 1));
  const auto expected_size = static_cast<std::int32_t>(expected & (sign - 1));
  const auto truth_size = static_cast<std::int32_t>(high_word(one) & 0x7fffffffU);
  const bool truth_nan = truth_size > 0x7ff00000;
  const bool opposite = ((got ^ expected) & sign) != 0;
  const float value = to_float<type>(got);

  const bool both_nan =
      truth_nan & (got_size > infinite) & ((got & ~7U) != static_cast<std::uint32_t>(guard_value(type)));
  const bool both_infinite = !truth_nan & rounds_alike & (got == expected) & (got_size == infinite);
  const bool one_binade = ((high_word(one) ^ high_word(other)) >> 20) == 0;
  const bool below_overflow = !directed || truth_size < (format.emax() + 1024) << 20;
  const std::int32_t larger = got_size > expected_size ? got_size : expected_size;
  const std::int32_t smaller = got_size > expected_size ? expected_size : got_size;
  const bool sized = rounds_alike & one_binade & below_overflow & (larger < infinite) &
                     !(opposite & (larger == 0)) & (value >= limits.lowest) & (value <= limits.highest);

  const double from_one = magnitude(value - one);
  const double from_other = magnitude(value - other);
  // The small term is for an odd end, which stands for the whole gap around it.
  const Figure absolute = figure_in_range((from_one > from_other ? from_one : from_other) +
                                          (magnitude(one) * 0x1p-51 + least_size));
  const std::int32_t binade = std::max(truth_size >> 20, format.emin() + 1023);
  const Figure ulp = absolute + (static_cast<Figure>(1022 + format.precision - binade) << figure_bits);
  const Figure steps = static_cast<Figure>(larger) + static_cast<Figure>(opposite ? smaller : -smaller);
  const Figure kept = sized ? ~Figure{0} : 0;
  return {(sized | both_nan | both_infinite) ? 0U : 1U, ulp & kept, steps & kept, absolute & kept};
}

// Few batches set a record, so only those are searched for the input that did.
ULPGATE_DEVICE void keep_record(RecordKey& record, Figure largest, const Batch<Figure>& figures,
                                std::uint32_t first) {
  if (key_of(largest, first) <= record) return;
  std::uint32_t place = platform::batch_size;
  ULPGATE_UNROLL
  for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
    place = std::min(place, figures[k] == largest ? k : std::uint32_t{platform::batch_size});
  }
  record = key_of(largest, first + place * platform::group_size);
}

ULPGATE_DEVICE std::uint64_t pack_bins(const Batch<Figure>& steps) {
  std::uint64_t packed = 0;
  ULPGATE_UNROLL
  for (int bin = 0; bin < packed_bins; ++bin) {
    const auto least = static_cast<Figure>(least_steps(first_packed_bin + bin));
    std::uint32_t count = 0;
    ULPGATE_UNROLL
    for (const Figure each : steps) count += each >= least ? 1 : 0;
    packed |= std::uint64_t{count} << (bin * packed_bin_bits);
  }
  return packed;
}

ULPGATE_DEVICE bool is_within(const FastPathLimits& limits, const QuickError& most) {
  const bool allowed = most.steps < limits.steps || most.ulp < limits.ulp || most.absolute < limits.absolute;
  return most.needs_slow_path == 0 && allowed;
}

template <Type type>
ULPGATE_DEVICE std::uint32_t without_payload(std::uint32_t got) {
  constexpr Format format = format_of(type);
  const auto size = static_cast<std::int32_t>(got & static_cast<std::uint32_t>(format.sign_bit() - 1));
  return size > static_cast<std::int32_t>(format.infinity()) ? static_cast<std::uint32_t>(format.quiet_nan())
                                                             : got;
}

// For the inputs first, first + group_size, ..., all past those already in `total`. Adds them to it and
// answers true, or leaves them to `judge`.
template <Type type, bool directed>
ULPGATE_DEVICE bool try_fast_path(const FastPathLimits limits, std::uint32_t first,
                                  const Batch<std::uint32_t>& got, const Batch<double>& one,
                                  const Batch<double>& other, LaneTotals& total) {
  Batch<Figure> ulps;
  Batch<Figure> steps;
  Batch<Figure> absolutes;
  QuickError most{};
  std::uint32_t misrounded = 0;
  ULPGATE_UNROLL
  for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
    const QuickError quick = quick_error_of<type, directed>(limits, got[k], one[k], other[k]);
    ulps[k] = quick.ulp;
    steps[k] = quick.steps;
    absolutes[k] = quick.absolute;
    most.needs_slow_path |= quick.needs_slow_path;
    most.ulp = most.ulp > quick.ulp ? most.ulp : quick.ulp;
    most.steps = most.steps > quick.steps ? most.steps : quick.steps;
    most.absolute = most.absolute > quick.absolute ? most.absolute : quick.absolute;
    misrounded += quick.steps != 0 ? 1 : 0;
  }
  if (!is_within(limits, most)) return false;

  Bits digest = 0;
  ULPGATE_UNROLL
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    digest += narrow_digest_term(first + k * platform::group_size, without_payload<type>(got[k]));
  if (most.steps >= least_steps(first_packed_bin)) total.bins += pack_bins(steps);
  total.digest += digest;
  total.inputs += platform::batch_size;
  total.misrounded += misrounded;
  keep_record(total.ulp, most.ulp, ulps, first);
  keep_record(total.steps, most.steps, steps, first);
  keep_record(total.absolute, most.absolute, absolutes, first);
  return true;
}

// A plateau is a batch that has one output and one enclosure.
ULPGATE_DEVICE Bits plateau_digest(std::uint32_t first, std::uint32_t output) {
  Bits digest = 0;
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    digest += narrow_digest_term(first + k * platform::group_size, output);
  return digest;
}

// As `try_fast_path`, but one look stands for all.
template <Type type, bool directed>
ULPGATE_DEVICE_COLD bool try_fast_path_on_plateau(const FastPathLimits& limits, std::uint32_t first,
                                                  std::uint32_t got, Ends ends, LaneTotals& total) {
  const QuickError quick = quick_error_of<type, directed>(limits, got, ends.one, ends.other);
  if (!is_within(limits, quick)) return false;

  const Bits digest = plateau_digest(first, without_payload<type>(got));
  for (int bin = 0; bin < packed_bins && quick.steps >= least_steps(first_packed_bin + bin); ++bin)
    total.bins += std::uint64_t{platform::batch_size} << (bin * packed_bin_bits);
  total.merge({platform::batch_size, quick.steps != 0 ? std::uint32_t{platform::batch_size} : 0, digest,
               key_of(quick.ulp, first), key_of(quick.steps, first), key_of(quick.absolute, first)});
  return true;
}

}  // namespace ulpgate::screen
