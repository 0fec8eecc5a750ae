// The fast path of the screen.
//
// A sweep has 2^32 outputs, and nearly all of them are ordinary: a finite number close to the truth, and well
// within its limit. `judge` (judge.hpp) can give a verdict on any output, but it is full of branches, and too
// slow to call for each. So a lane, which is one thread of the device, first tries a whole batch of outputs
// with the branch-free code here. That code asks one question: is every output of the batch certainly
// acceptable? If so, all that remains is to add the batch to the counts, the digest and the largest errors.
// If there is any doubt about any output, nothing is added, and the whole batch goes on to the second path
// (second_path.hpp). What that declines too takes the slow path, where `judge` sees each output in turn.
//
// So the fast path never fails an output, and needs to know nothing of known failures, flushing or the kinds
// of mismatch. It may decline as often as it likes, at a cost only in time. What it must never do is accept
// an output that `judge` would fail. That is why every comparison here errs towards declining, and why the
// sweep also checks a sample of the outputs without the screen (harness/sweep/sweep.cpp).
//
// Conditions are joined by & and |, since && and || would branch. They all compare 32-bit values, or GCC
// would not vectorise the loop.
#pragma once

#include <algorithm>
#include <cstdint>

#include "screens/digest.hpp"
#include "screens/evaluate.hpp"
#include "screens/narrow_rounding.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::screen {

// A lane keeps five bins of the histogram of steps (`least_steps` in counts.hpp) in one 64-bit word, with 12
// bits for each, so that one addition updates them all. SpanScreener gives a lane too few inputs for a bin to
// overflow.
constexpr int first_packed_bin = 2;
constexpr int packed_bins = 5;
constexpr int packed_bin_bits = 12;

// What one lane has found so far. It is added to the shared ScreenTally only once, at the end, since on a GPU
// that takes atomic operations. The three keys name the lane's largest errors (see RecordKey in
// protocol.hpp).
struct LaneTotals {
  std::uint32_t inputs = 0;
  std::uint32_t misrounded = 0;
  Bits digest = 0;
  RecordKey ulp = 0;
  RecordKey steps = 0;
  RecordKey absolute = 0;
  std::uint64_t bins = 0;  // the slow path does not add to these, but counts in the tally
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

// A Task, reduced to what the fast path compares with. The three limits are Figures (protocol.hpp), and an
// error meets one if its own figure is strictly less. A figure drops the low bits of a size, so two equal
// figures do not show which size is larger, and the fast path declines that case. A limit of 0 is one that
// nothing meets. `lowest` and `highest` are the ends of the function's range.
struct FastPathLimits {
  Figure ulp;
  Figure steps;
  Figure absolute;
  float lowest;
  float highest;
  Rounding rounding;
  Format format;  // of the result, for the kernels that all narrow types share
};

// A limit in ulps of the function's size nearby can stand in as a limit in plain ulps, because the nearby ulp
// is never the smaller of the two. The fast path does not compute relative errors, so under a relative limit
// it accepts only a batch whose absolute figures are all 0.
inline FastPathLimits fast_path_limits(const Task& task) {
  const Limit& promise = task.rule.promise;
  FastPathLimits limits{
      figure_of(std::max(promise.max_ulp, promise.max_nearby_ulp)),
      static_cast<Figure>(std::clamp(promise.max_steps + 1, promise.bit_exact ? 1.0 : 0.0, 4e9)),
      figure_of(promise.max_abs),
      static_cast<float>(task.conventions.lowest),
      static_cast<float>(task.conventions.highest),
      task.rounding,
      format_of(task.signature.result)};
  if (!promise.is_bounded()) limits.steps = ~Figure{0};
  if (promise.max_rel >= 0) {
    limits.ulp = limits.steps = 0;
    limits.absolute = 1;
  }
  return limits;
}

// The encoding of `value`, rounded to the type. A directed rounding starts from the nearest number, and moves
// one encoding away from zero or towards it if the nearest lies on the wrong side of `value`.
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

// The error of one output, `got`, whose truth lies between `one` and `other`. The fast path understands three
// situations, and anything else sets `needs_slow_path`:
//
// - `both_nan`: the truth and the output are both NaN, and the output is not the poison that an unwritten
//   element holds.
// - `both_infinite`: both ends round to the same infinity, and the output is that infinity.
// - `sized`: the error is an ordinary distance. Both ends must round to the same finite number, so that the
//   correctly rounded result is known, and lie in one binade (between the same two powers of two), so that
//   the ulp is known. The output must be finite, within the function's range, and not a zero of the wrong
//   sign.
//
// The first two have no error. In the third, the error is measured from the farther end, so it is never too
// small.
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
  // An odd end stands for everything up to its neighbouring doubles (enclosure.hpp), and the term in 2^-51
  // covers that. Adding `least_size` keeps an error of 0 within the range of a Figure.
  const Figure absolute = figure_in_range((from_one > from_other ? from_one : from_other) +
                                          (magnitude(one) * 0x1p-51 + least_size));
  // An ulp is a power of two, so to divide by it is to add to the figure's exponent. Subnormal results have
  // the ulp of the lowest normal binade.
  const std::int32_t binade = std::max(truth_size >> 20, format.emin() + 1023);
  const Figure ulp = absolute + (static_cast<Figure>(1022 + format.precision - binade) << figure_bits);
  const Figure steps = static_cast<Figure>(larger) + static_cast<Figure>(opposite ? smaller : -smaller);
  const Figure kept = sized ? ~Figure{0} : 0;
  return {(sized | both_nan | both_infinite) ? 0U : 1U, ulp & kept, steps & kept, absolute & kept};
}

// The same for a narrow result, whose format is known only when the kernel runs. It understands nothing but a
// correctly rounded output, since nearly all of f32 is far outside such a format, and even a poor conversion
// rounds that correctly. A conversion in another rounding mode has a truth that is rounded already.
ULPGATE_DEVICE QuickError quick_narrow_error_of(const FastPathLimits& limits, std::uint32_t got, double one,
                                                double other) {
  const Format format = limits.format;
  const NarrowRounding near = round_narrowly(format, one);
  const NarrowRounding far = round_narrowly(format, other);
  const bool rounds_alike = (near.encoding == far.encoding) & (near.is_in_range == far.is_in_range);
  const bool is_right = rounds_alike & (narrow_without_payload(format, got) == near.encoding);
  const bool one_binade = ((high_word(one) ^ high_word(other)) >> 20) == 0;
  const auto value = static_cast<float>(near.value);
  const bool sized = near.is_in_range & one_binade & (value >= limits.lowest) & (value <= limits.highest);
  // Past the format's range a right output has no error.
  const bool past_range = !near.is_in_range;

  const double from_one = magnitude(near.value - one);
  const double from_other = magnitude(near.value - other);
  const Figure absolute = figure_in_range((from_one > from_other ? from_one : from_other) +
                                          (magnitude(one) * 0x1p-51 + least_size));
  const std::int32_t binade =
      std::max(static_cast<std::int32_t>((high_word(one) >> 20) & 0x7ffU), format.emin() + 1023);
  const Figure ulp = absolute + (static_cast<Figure>(1022 + format.precision - binade) << figure_bits);
  const Figure kept = sized ? ~Figure{0} : 0;
  return {(is_right & (sized | past_range)) ? 0U : 1U, ulp & kept, 0, absolute & kept};
}

// Raises `record` to the batch's largest figure, at the first input that has it. The key for `first` is the
// greatest that this batch could give, so most batches are dismissed without a search for that input.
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

// `most` holds the largest figure of each kind in a batch. An output needs to meet only one of the limits,
// but here the whole batch must meet the same one. A batch whose outputs meet different limits is left to
// the second path.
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

// Tries the batch of inputs first, first + group_size, and so on. If all their outputs are acceptable, it
// adds them to `total` and returns true. Otherwise it leaves `total` as it was, and the caller must try
// another path.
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
    QuickError quick{};
    if constexpr (is_narrow(type)) {
      quick = quick_narrow_error_of(limits, got[k], one[k], other[k]);
    } else {
      quick = quick_error_of<type, directed>(limits, got[k], one[k], other[k]);
    }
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
  for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
    digest += narrow_digest_term(
        first + k * platform::group_size,
        is_narrow(type) ? narrow_without_payload(limits.format, got[k]) : without_payload<type>(got[k]));
  }
  if (most.steps >= least_steps(first_packed_bin)) total.bins += pack_bins(steps);
  total.digest += digest;
  total.inputs += platform::batch_size;
  total.misrounded += misrounded;
  keep_record(total.ulp, most.ulp, ulps, first);
  keep_record(total.steps, most.steps, steps, first);
  keep_record(total.absolute, most.absolute, absolutes, first);
  return true;
}

// A plateau is a batch whose inputs all have the same output and the same enclosure.
ULPGATE_DEVICE Bits plateau_digest(std::uint32_t first, std::uint32_t output) {
  Bits digest = 0;
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    digest += narrow_digest_term(first + k * platform::group_size, output);
  return digest;
}

// As `try_fast_path`, for a plateau. All its inputs have the same error, so that is computed only once.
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
