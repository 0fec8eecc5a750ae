// The second path of the screen, for the batches that the fast path (fast_path.hpp) declines.
//
// A wrong kernel fails at billions of inputs, and a right one under a relative limit, or under several
// limits, may never suit the fast path. The slow path would take 10 to 30 times as long over those. So the
// code here, which has few branches too, asks of each output whether it is certainly within its limit,
// certainly over it, or certainly a mismatch. If every output of the batch is one of these, the batch is
// counted as the slow path would count it. Otherwise nothing is added, and the batch takes the slow path.
//
// Unlike the fast path, this one can fail an output, so it has two ways to be wrong. It accepts only if the
// farther end of the enclosure meets some limit, and fails only if the nearer end breaks them all. It
// declines wherever `judge` might have more to say, such as that a failure is known, allowed or flushed. A
// change to `judge`, `measure` or `verdict_on` may need one here: tests/screens/second_path_test.cpp compares
// them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "screens/fast_path.hpp"

namespace ulpgate::screen {

// A condition as all ones or all zeros. GCC does not vectorise a loop that chooses among bools.
using Mask = std::uint32_t;
ULPGATE_DEVICE Mask mask_if(bool condition) { return condition ? ~Mask{0} : 0; }

// One limit on a size. An error meets it if its Figure is under `met_under`. It breaks it if the high word of
// its double is over `broken_over`, which is coarser, but takes less to compute.
struct SizeLimit {
  Figure met_under;
  std::int32_t broken_over;
};

// Every error breaks a limit that is not set, and none meets it. The margin covers the roundings in an error.
inline SizeLimit size_limit(double limit) {
  if (limit < 0) return {0, INT32_MIN};
  const double above = std::max(limit * (1 + 0x1p-48), +least_size);
  return {figure_of(limit * (1 - 0x1p-48)), static_cast<std::int32_t>(bit_cast<Bits>(above) >> 32)};
}

// A lane counts a batch's mismatches in one word, with a byte for each kind from `nan` to `range`.
constexpr int counted_mismatches = static_cast<int>(Mismatch::range);
constexpr std::uint32_t one_of(Mismatch kind) { return 1U << (8 * (static_cast<int>(kind) - 1)); }
static_assert(counted_mismatches <= 4 && platform::batch_size < 256);

// A Job, reduced to what the second path compares with.
struct SecondPathLimits {
  SizeLimit ulp;
  SizeLimit absolute;
  SizeLimit relative;
  Figure steps;  // an error of fewer steps meets the limit, and any other breaks it
  float lowest;
  float highest;
  // 1 if an enclosure may hold a power of two, where the ulp doubles, and otherwise 0. The error is then
  // counted in the smaller ulp, which only a formula's screen may do.
  std::int32_t binades_crossed;
  std::uint32_t declined_mismatches;  // a mask of their bytes
  bool declines_sized_failures;
  bool has_relative_limit;
  bool may_excuse;  // whether `may_be_excused` can hold anywhere in the span
  Mask allows_flushing;
  std::int32_t
      flushes_under;  // a zero can stand for a flushed result only if the high word of the truth is less
  Mask has_open_zeros;
  // The arguments' format, moved to the top of 32 bits, and the shift that moves an input's last argument
  // there.
  std::uint32_t argument_size_mask;
  std::uint32_t argument_min_normal;
  std::uint32_t argument_infinity;
  std::uint32_t last_argument_shift;
  // Whether an output may fail though its enclosure holds a power of two, where the ulp doubles. Its error is
  // then counted in the smaller ulp, which only a formula's screen may do.
  std::uint32_t fails_across_binades;
};

inline SecondPathLimits second_path_limits(const Job& job) {
  const Limit& promise = job.task.rule.promise;
  const Limit& ceiling = job.task.rule.ceiling;
  const Conventions& conventions = job.task.conventions;
  const bool has_ceiling =
      ceiling.any_output || ceiling.wrong_sign || ceiling.is_bounded() || ceiling.allowed_mismatches != 0;
  const bool may_be_beside_zero = promise.max_nearby_ulp >= 0 && conventions.zeros.from < inf;

  SecondPathLimits limits{};
  limits.ulp = size_limit(std::max(promise.max_ulp, promise.max_nearby_ulp));
  limits.absolute = size_limit(promise.max_abs);
  limits.relative = size_limit(promise.max_rel);
  limits.has_relative_limit = promise.max_rel >= 0;
  if (promise.bit_exact) limits.steps = 1;
  if (promise.max_steps >= 0) limits.steps = static_cast<Figure>(std::min(promise.max_steps, 0x1p32 - 2)) + 1;
  if (!promise.is_bounded()) limits.steps = ~Figure{0};
  limits.lowest = static_cast<float>(conventions.lowest);
  limits.highest = static_cast<float>(conventions.highest);
  for (const Mismatch kind : {Mismatch::nan, Mismatch::infinity, Mismatch::zero_sign, Mismatch::range}) {
    if (has_ceiling || promise.allows(kind)) limits.declined_mismatches |= 0xffU * one_of(kind);
  }
  limits.declines_sized_failures =
      has_ceiling || promise.bit_exact || promise.steps_per_abs_x != 0 || may_be_beside_zero;
  limits.allows_flushing = promise.allow_ftz ? ~Mask{0} : 0;
  // A zero is excused if the largest subnormal would have been accepted. From four times the least normal
  // number up, that has no correct digit.
  const Format result = format_of(job.task.signature.result);
  const double quarter_of_a_binade = power_of_two(result.precision - 3);
  const bool wants_a_digit = promise.max_abs < 0 && promise.max_rel < 0 &&
                             limits.steps <= quarter_of_a_binade &&
                             std::max(promise.max_ulp, promise.max_nearby_ulp) <= quarter_of_a_binade;
  limits.flushes_under = wants_a_digit ? (result.emin() + 2 + 1023) << 20 : INT32_MAX;
  limits.has_open_zeros = conventions.open_zero != OpenZero::never ? ~Mask{0} : 0;
  const Format argument = format_of(job.task.signature.arguments[0]);
  const int shift = 32 - argument.width();
  // A span lies in one cell, so its f32 arguments share their exponent.
  const bool may_have_nan_argument = shift != 0 || ((job.first >> cell_bits) & 0xffU) == 0xffU;
  limits.may_excuse = promise.allow_ftz || limits.has_open_zeros != 0 || may_have_nan_argument;
  limits.argument_size_mask = static_cast<std::uint32_t>((argument.sign_bit() - 1) << shift);
  limits.argument_min_normal = static_cast<std::uint32_t>(argument.min_normal() << shift);
  limits.argument_infinity = static_cast<std::uint32_t>(argument.infinity() << shift);
  limits.last_argument_shift = shift;
  return limits;
}

// An output does not compete for every record: a mismatch has no size, and most outputs are no failure. So
// the second path keeps ranks. A rank is a Figure plus 1, or 0 for an output that does not compete. Among
// failures a mismatch has the greatest rank, which is also its Figure.
using Rank = std::uint32_t;
constexpr Rank mismatch_rank = ~Rank{0};

ULPGATE_DEVICE RecordKey with_figure_for_rank(RecordKey key) {
  const Rank rank = figure_in(key);
  if (rank == 0) return 0;
  return rank == mismatch_rank ? key : key - (RecordKey{1} << 32);
}

// What one lane has found by the second path. On a GPU it stays in memory, and leaves the registers to the
// fast path's totals. All its keys hold ranks.
struct SecondPathTotals {
  LaneTotals common;
  RecordKey relative = 0;
  RecordKey failure = 0;
  std::uint32_t failed = 0;
  std::array<std::uint32_t, counted_mismatches> mismatches{};
};

ULPGATE_DEVICE std::int32_t high_size(double value) {
  return static_cast<std::int32_t>(high_word(value) & 0x7fffffffU);
}

// As `figure_of`, for a size under 2^794 of either sign, and with no comparison of doubles.
ULPGATE_DEVICE Figure figure_of_bounded(double size) {
  return figure_in_range(size) & mask_if(high_size(size) >= (1023 - 230) << 20);
}

constexpr Figure greatest_figure = Figure{793 + 230} << figure_bits;

// An output, and the two doubles between which its truth lies. Rounding is to nearest.
template <Type type>
struct EnclosedOutput {
  static constexpr auto sign = static_cast<std::uint32_t>(format_of(type).sign_bit());
  static constexpr auto infinite = static_cast<std::int32_t>(format_of(type).infinity());
  // From this high word on, `measure` gives an error no size.
  static constexpr std::int32_t far_past_overflow = (format_of(type).emax() + 2 + 1023) << 20;

  std::uint32_t got;
  std::uint32_t expected;  // `one`, rounded
  double one;
  double other;

  ULPGATE_DEVICE std::int32_t got_size() const { return static_cast<std::int32_t>(got & (sign - 1)); }
  ULPGATE_DEVICE std::int32_t expected_size() const {
    return static_cast<std::int32_t>(expected & (sign - 1));
  }
  ULPGATE_DEVICE std::int32_t inner_high() const { return std::min(high_size(one), high_size(other)); }
  ULPGATE_DEVICE std::int32_t outer_high() const { return std::max(high_size(one), high_size(other)); }

  ULPGATE_DEVICE bool got_is_nan() const { return got_size() > infinite; }
  ULPGATE_DEVICE bool got_is_infinite() const { return got_size() == infinite; }
  ULPGATE_DEVICE bool truth_is_nan() const { return high_size(one) > 0x7ff00000; }
  ULPGATE_DEVICE bool may_be_poison() const {
    return (got & ~7U) == static_cast<std::uint32_t>(guard_value(type));
  }
  ULPGATE_DEVICE bool rounds_alike() const {
    const bool neither_is_nan = outer_high() <= 0x7ff00000;
    return neither_is_nan & (expected == narrow<type>(other));
  }
  ULPGATE_DEVICE bool is_expected_infinity() const { return (got == expected) & got_is_infinite(); }
  ULPGATE_DEVICE bool is_wrong_zero() const { return ((got ^ expected) == sign) & (got_size() == 0); }
  // False for NaN.
  ULPGATE_DEVICE bool is_in_range(const SecondPathLimits& limits) const {
    const float value = to_float<type>(got);
    return (value >= limits.lowest) & (value <= limits.highest);
  }

  ULPGATE_DEVICE Figure steps() const {
    const std::int32_t larger = std::max(got_size(), expected_size());
    const std::int32_t smaller = std::min(got_size(), expected_size());
    return static_cast<Figure>(larger) +
           static_cast<Figure>(((got ^ expected) & sign) != 0 ? smaller : -smaller);
  }
};

// An output that is neither of these is a mismatch, or is in doubt.
struct OutputSort {
  Mask sized;     // its error is an ordinary distance, perhaps from an infinite output
  Mask no_error;  // it is the NaN or the infinity that it should be
};

template <Type type>
ULPGATE_DEVICE OutputSort sort_of(const SecondPathLimits& limits, const EnclosedOutput<type>& output) {
  const Mask number = mask_if(output.rounds_alike()) & mask_if(output.is_in_range(limits));
  const Mask infinity = mask_if(output.is_expected_infinity());
  const Mask both_nan =
      mask_if(output.truth_is_nan()) & mask_if(output.got_is_nan()) & ~mask_if(output.may_be_poison());
  const Mask has_size =
      mask_if(output.outer_high() < output.far_past_overflow) & ~mask_if(output.is_wrong_zero());
  return {number & ~infinity & has_size, (number & infinity) | both_nan};
}

// `one_of` the kind of mismatch that an output certainly is, or 0. The kinds exclude each other as they do in
// `measure` and `judge_against`.
template <Type type>
ULPGATE_DEVICE std::uint32_t mismatch_of(const SecondPathLimits& limits, const EnclosedOutput<type>& output) {
  const Mask got_nan = mask_if(output.got_is_nan());
  const Mask rounds_alike = mask_if(output.rounds_alike());
  const Mask numbers = rounds_alike & ~got_nan;
  const Mask nan = (mask_if(output.truth_is_nan()) & ~got_nan) |
                   (rounds_alike & got_nan & ~mask_if(output.may_be_poison()));
  const Mask right_infinity = mask_if(output.is_expected_infinity());
  const Mask infinity = numbers & ~right_infinity & mask_if(output.inner_high() >= output.far_past_overflow);
  const Mask zero_sign = numbers & mask_if(output.is_wrong_zero());
  const Mask measured = right_infinity | mask_if(output.outer_high() < output.far_past_overflow);
  const Mask range = numbers & measured & ~zero_sign & ~mask_if(output.is_in_range(limits));
  return (nan & one_of(Mismatch::nan)) | (infinity & one_of(Mismatch::infinity)) |
         (zero_sign & one_of(Mismatch::zero_sign)) | (range & one_of(Mismatch::range));
}

// The sizes of an enclosure's ends, and how far an output lies past each, away from zero.
struct EndDistances {
  double inner;
  double outer;
  double past_inner;
  double past_outer;
};

// An odd end stands for a gap (enclosure.hpp), so it is moved outwards to the even double that bounds the
// gap. As in `measure`, an infinite output counts as the next power of two.
template <Type type>
ULPGATE_DEVICE EndDistances distances_of(const EnclosedOutput<type>& output) {
  const bool ascending = magnitude(output.one) < magnitude(output.other);
  constexpr Bits even_size = ~Bits{0} >> 2 << 1;
  const auto inner = bit_cast<double>(bit_cast<Bits>(ascending ? output.one : output.other) & even_size);
  const auto outer =
      bit_cast<double>((bit_cast<Bits>(ascending ? output.other : output.one) + 1) & even_size);
  constexpr auto infinity_to_overflow = static_cast<std::uint32_t>(1023 - format_of(type).emax()) << 20;
  const auto value =
      bit_cast<double>(bit_cast<Bits>(widen<type>(output.got ^ (output.expected & output.sign))) -
                       (Bits{infinity_to_overflow & mask_if(output.got_is_infinite())} << 32));
  return {inner, outer, value - inner, value - outer};
}

// What the limits say of a sized error. It may neither meet nor break them.
struct SizedError {
  Figure ulp;
  Figure absolute;
  Mask has_unit;  // whether the ulp is known
  Mask meets;
  Mask breaks;
};

// By every limit but the relative one.
template <Type type>
ULPGATE_DEVICE SizedError sized_error_of(const SecondPathLimits& limits, const EnclosedOutput<type>& output,
                                         Figure steps) {
  constexpr Format format = format_of(type);
  const EndDistances ends = distances_of(output);
  const double farthest =
      magnitude(ends.past_inner) > magnitude(ends.past_outer) ? ends.past_inner : ends.past_outer;
  const std::int32_t nearest = std::min(high_size(ends.past_inner), high_size(ends.past_outer));
  const bool is_outside = ((high_word(ends.past_inner) ^ high_word(ends.past_outer)) >> 31) == 0;

  // Subnormal results have the ulp of the lowest normal binade. The upper bound serves only to keep the
  // arithmetic in range for an output that is not sized.
  const auto binade_of = [](std::int32_t high) {
    return std::min(std::max(high >> 20, format_of(type).emin() + 1023), format_of(type).emax() + 1024);
  };
  const std::int32_t inner_binade = binade_of(output.inner_high());
  const std::int32_t outer_binade = binade_of(output.outer_high());
  const Figure ulp = figure_of_bounded(farthest * power_of_two(1022 + format.precision - inner_binade));
  const Figure absolute =
      std::max(figure_of_bounded(farthest), greatest_figure & mask_if(output.got_is_infinite()));
  // To divide by the ulp is to add to the exponent. For a distance of 0 that leaves less than `least_size`.
  const auto nearest_in_ulps =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(nearest) +
                                (static_cast<std::uint32_t>(1022 + format.precision - outer_binade) << 20));

  const bool meets =
      (steps < limits.steps) | (ulp < limits.ulp.met_under) | (absolute < limits.absolute.met_under);
  const bool breaks =
      is_outside & (nearest_in_ulps > limits.ulp.broken_over) & (nearest > limits.absolute.broken_over);
  return {ulp, absolute, mask_if(outer_binade - inner_binade <= limits.binades_crossed), mask_if(meets),
          mask_if(breaks)};
}

struct RelativeError {
  Figure figure;
  Mask meets;
  Mask breaks;  // provided that the output is outside the enclosure
};

// An error of 0 stays 0 where the truth is 0.
ULPGATE_DEVICE double relative_size(double distance, double truth) {
  const double ratio = magnitude(distance) / (truth > 0 ? truth : 0x1p-1074);
  return ratio < 0x1p793 ? ratio : 0x1p793;
}

template <Type type>
ULPGATE_DEVICE RelativeError relative_error_of(const SecondPathLimits& limits,
                                               const EnclosedOutput<type>& output) {
  const EndDistances ends = distances_of(output);
  const double at_inner = relative_size(ends.past_inner, ends.inner);
  const double at_outer = relative_size(ends.past_outer, ends.outer);
  const Figure finite = std::max(figure_of_bounded(at_inner), figure_of_bounded(at_outer));
  const Figure figure = std::max(finite, greatest_figure & mask_if(output.got_is_infinite()));
  return {figure, mask_if(figure < limits.relative.met_under),
          mask_if(std::min(high_size(at_inner), high_size(at_outer)) > limits.relative.broken_over)};
}

// Whether `judge` might excuse a failure at this input: for a zero that may be a flushed result or have
// either sign, for a subnormal argument that may be flushed, or for a signalling NaN, which may give NaN.
template <Type type>
ULPGATE_DEVICE Mask may_be_excused(const SecondPathLimits& limits, const EnclosedOutput<type>& output,
                                   std::uint32_t index) {
  const std::uint32_t x = index & limits.argument_size_mask;
  const std::uint32_t y = (index << limits.last_argument_shift) & limits.argument_size_mask;
  const Mask is_zero = mask_if(output.got_size() == 0);
  const Mask subnormal =
      mask_if(((x != 0) & (x < limits.argument_min_normal)) | ((y != 0) & (y < limits.argument_min_normal)));
  return (limits.allows_flushing &
          ((is_zero & mask_if(output.inner_high() < limits.flushes_under)) | subnormal)) |
         (limits.has_open_zeros & is_zero & mask_if(output.inner_high() == 0)) |
         (mask_if(output.got_is_nan()) & mask_if(std::max(x, y) > limits.argument_infinity));
}

// What the second path has found in one batch, before it is known whether the batch will be counted.
struct BatchFigures {
  Batch<Figure> steps;
  Batch<Rank> step_ranks;
  Batch<Rank> ulps;
  Batch<Rank> absolutes;
  Batch<Rank> relatives;
  Batch<Rank> failures;
};

// Apart from the arrays, or GCC would keep these in memory and not vectorise.
struct BatchCounts {
  Mask in_doubt = 0;
  std::uint32_t misrounded = 0;  // apart from the mismatches
  std::uint32_t too_large = 0;
  std::uint32_t mismatched = 0;
  std::uint32_t mismatches = 0;  // the sum of `one_of` their kinds
  std::uint32_t mismatch_keys = 0;
};

// Neighbouring outputs are usually wrong in the same way, so each question is asked of a run of outputs, and
// is skipped where it concerns none of them. The host needs long runs to vectorise. A GPU has too few
// registers to carry several outputs from one question to the next.
constexpr std::uint32_t run_length = platform::group_size == 1 ? platform::batch_size : 1;

// Judges the run that starts at place `begin` of the batch whose first input is `first`.
template <Type type>
ULPGATE_DEVICE void judge_run(const SecondPathLimits& limits, std::uint32_t first, std::uint32_t begin,
                              const Batch<std::uint32_t>& got, const Batch<double>& one,
                              const Batch<double>& other, BatchFigures& found, BatchCounts& counts) {
  const std::uint32_t end = begin + run_length;
  Batch<std::uint32_t> expected;
  const auto output_at = [&](std::uint32_t k) {
    return EnclosedOutput<type>{got[k], expected[k], one[k], other[k]};
  };
  const auto index_at = [&](std::uint32_t k) { return first + k * platform::group_size; };

  Batch<Mask> sized;
  Batch<Mask> meets_relative;
  Batch<Mask> breaks_relative;
  Mask any_sized = 0;
  Mask any_failure = 0;
  for (std::uint32_t k = begin; k < end; ++k) {
    expected[k] = narrow<type>(one[k]);
    const OutputSort sort = sort_of(limits, output_at(k));
    const Mask has_figures = sort.sized | sort.no_error;
    sized[k] = sort.sized;
    meets_relative[k] = 0;
    breaks_relative[k] = ~Mask{0};
    found.steps[k] = 0;
    found.step_ranks[k] = found.ulps[k] = found.absolutes[k] = found.relatives[k] = has_figures & 1;
    found.failures[k] = mismatch_rank & ~has_figures;
    any_sized |= sort.sized;
    any_failure |= ~has_figures;
  }

  if (any_failure != 0) {
    for (std::uint32_t k = begin; k < end; ++k) {
      const std::uint32_t mismatch = mismatch_of(limits, output_at(k));
      counts.in_doubt |= found.failures[k] & mask_if(mismatch == 0);
      counts.mismatched += found.failures[k] & 1;
      counts.mismatches += mismatch;
      counts.mismatch_keys +=
          static_cast<std::uint32_t>(narrow_digest_term(index_at(k), 0)) & found.failures[k];
    }
  }

  if (any_sized != 0) {
    if (limits.has_relative_limit) {
      for (std::uint32_t k = begin; k < end; ++k) {
        const RelativeError error = relative_error_of(limits, output_at(k));
        found.relatives[k] += error.figure & sized[k];
        meets_relative[k] = error.meets;
        breaks_relative[k] = error.breaks;
      }
    }
    for (std::uint32_t k = begin; k < end; ++k) {
      const Figure steps = output_at(k).steps() & sized[k];
      const SizedError error = sized_error_of(limits, output_at(k), steps);
      const Mask fails = sized[k] & ~(error.meets | meets_relative[k]);
      counts.in_doubt |= (sized[k] & ~error.has_unit) | (fails & ~(error.breaks & breaks_relative[k]));
      found.steps[k] = steps;
      found.step_ranks[k] += steps;
      found.ulps[k] += error.ulp & sized[k];
      found.absolutes[k] += error.absolute & sized[k];
      found.failures[k] |= found.ulps[k] & fails;
      counts.misrounded += steps != 0 ? 1 : 0;
      counts.too_large += fails & 1;
      any_failure |= fails;
    }
  }

  if (limits.may_excuse && any_failure != 0) {
    for (std::uint32_t k = begin; k < end; ++k)
      counts.in_doubt |= found.failures[k] & may_be_excused(limits, output_at(k), index_at(k));
  }
}

ULPGATE_DEVICE void keep_rank(RecordKey& record, const Batch<Rank>& ranks, std::uint32_t first) {
  Rank largest = 0;
  ULPGATE_UNROLL
  for (const Rank each : ranks) largest = largest > each ? largest : each;
  keep_record(record, largest, ranks, first);
}

// On a GPU a batch is passed in registers. A reference would make the fast path keep it in memory.
template <class T>
using PassedBatch = std::conditional_t<platform::group_size == 1, const Batch<T>&, const Batch<T>>;

enum class BatchOutcome : std::uint8_t { declined, accepted, has_failures };

// Tries the batch of inputs first, first + group_size, and so on, and adds it to `total` unless it declines.
// `may_fail` is false where the ends are stand-ins, which can only show that a limit is met. It is not
// inlined, so that all functions share one copy, and the fast path does not compete with it for registers.
template <Type type>
ULPGATE_DEVICE_COLD BatchOutcome try_second_path(const SecondPathLimits& shared_limits, std::uint32_t first,
                                                 PassedBatch<std::uint32_t> got, PassedBatch<double> one,
                                                 PassedBatch<double> other, bool may_fail,
                                                 SecondPathTotals& total) {
  const SecondPathLimits limits = shared_limits;  // a GPU would load each again for every output
  BatchFigures found;
  BatchCounts counts;
  ULPGATE_UNROLL
  for (std::uint32_t begin = 0; begin < platform::batch_size; begin += run_length)
    judge_run<type>(limits, first, begin, got, one, other, found, counts);
  const std::uint32_t failed = counts.mismatched + counts.too_large;
  if (counts.in_doubt != 0 || (failed != 0 && !may_fail) ||
      (counts.mismatches & limits.declined_mismatches) != 0 ||
      (counts.too_large != 0 && limits.declines_sized_failures)) {
    return BatchOutcome::declined;
  }

  LaneTotals& common = total.common;
  Bits digest = 0;
  ULPGATE_UNROLL
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    digest += narrow_digest_term(first + k * platform::group_size, without_payload<type>(got[k]));
  common.inputs += platform::batch_size;
  common.misrounded += counts.misrounded + counts.mismatched;
  common.digest += digest;
  if (counts.misrounded != 0) common.bins += pack_bins(found.steps);
  if (counts.mismatched != platform::batch_size) {
    keep_rank(common.ulp, found.ulps, first);
    keep_rank(common.steps, found.step_ranks, first);
    keep_rank(common.absolute, found.absolutes, first);
    if (limits.has_relative_limit) keep_rank(total.relative, found.relatives, first);
  }
  if (failed == 0) return BatchOutcome::accepted;

  total.failed += failed;
  keep_rank(total.failure, found.failures, first);
  if (counts.mismatched != 0) {
    common.mismatch_keys += counts.mismatch_keys;
    for (int kind = 0; kind < counted_mismatches; ++kind)
      total.mismatches[kind] += (counts.mismatches >> (8 * kind)) & 0xffU;
  }
  return BatchOutcome::has_failures;
}

// Adds to the tally what only the second path counts, and returns the rest, for the lane's own totals. All
// the lanes of a warp call it together.
template <Type type>
ULPGATE_DEVICE_COLD LaneTotals add_failures_to_tally(ScreenTally& tally, const SecondPathTotals& total) {
  platform::add_together(&tally.counts.failed, total.failed);
  for (int kind = 0; kind < counted_mismatches; ++kind)
    platform::add_together(&tally.counts.mismatches[kind + 1], total.mismatches[kind]);
  platform::raise_together(&tally.keys[worst_failure], with_figure_for_rank(total.failure));
  platform::raise_together(&tally.keys[largest_rel], with_figure_for_rank(total.relative));
  LaneTotals common = total.common;
  common.ulp = with_figure_for_rank(common.ulp);
  common.steps = with_figure_for_rank(common.steps);
  common.absolute = with_figure_for_rank(common.absolute);
  return common;
}

// All the lanes of a group call it together, before `add_to_tally`.
template <Type type>
ULPGATE_DEVICE void finish_second_path(ScreenTally& tally, const SecondPathTotals& second,
                                       LaneTotals& total) {
  if (!platform::any_lane(second.common.inputs != 0)) return;
  const LaneTotals common = add_failures_to_tally<type>(tally, second);
  total.merge(common);
  total.bins += common.bins;
}

}  // namespace ulpgate::screen
