// A form of the fast path (fast_path.hpp) that takes all of a lane's inputs at one go.
//
// On a GPU the screen is limited by its count of instructions, and the fast path spends most of them on being
// ready to hand any batch to the other paths. It asks every output about every situation, it commits its
// totals after each batch, and those totals live in memory, since the other paths are calls. A streak has
// none of that. It keeps its totals in registers, and gives up for good at the first batch that is not plain.
// The lane's inputs are then all tried again in the usual way.
//
// A streak accepts only what the fast path would accept, and counts it alike. tests/screens/streak_test.cpp
// holds it to that.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstdint>

#include "screens/fast_path.hpp"

// They have been measured to pay only on NVIDIA's GPUs. The tests turn them on for the host.
#if ULPGATE_PLATFORM_CUDA
#define ULPGATE_SCREEN_STREAKS 1
#endif

// Conditions are joined by &, since && would branch. clang takes that for a slip if one of them has a call.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

namespace ulpgate::screen {

// For rounding to nearest, and results of 16 or 32 bits.
template <Type type>
class Streak {
 public:
  // `first` is the lane's first input.
  ULPGATE_DEVICE explicit Streak(std::uint32_t first)
      : ulp_at_(first), steps_at_(first), absolute_at_(first) {}

  // Adds the batch of inputs first, first + group_size, and so on, which must come after those so far. Once
  // this has returned false, the totals mean nothing.
  ULPGATE_DEVICE bool add(const FastPathLimits& limits, std::uint32_t first, const Batch<std::uint32_t>& got,
                          const Batch<double>& one, const Batch<double>& other) {
    inputs_ += platform::batch_size;
    const bool is_plain = size_of_encoding(got[0]) < infinite
                              ? add_numbers(limits, first, got, one, other)
                              : add_infinities_and_nans(first, got, one, other);
    return is_plain && is_within(limits, {0, ulp_, steps_, absolute_});
  }

  ULPGATE_DEVICE LaneTotals totals() const {
    return {inputs_,
            misrounded_,
            digest_,
            key_of(ulp_, ulp_at_),
            key_of(steps_, steps_at_),
            key_of(absolute_, absolute_at_),
            bins_};
  }

 private:
  static constexpr auto sign = static_cast<std::uint32_t>(format_of(type).sign_bit());
  static constexpr auto infinite = static_cast<std::uint32_t>(format_of(type).infinity());

  static ULPGATE_DEVICE std::uint32_t size_of_encoding(std::uint32_t bits) { return bits & (sign - 1); }

  // Of equal figures, the earlier input keeps the record.
  static ULPGATE_DEVICE void keep_larger(Figure& record, std::uint32_t& record_at, Figure figure,
                                         std::uint32_t index) {
    record_at = figure > record ? index : record_at;
    record = figure > record ? figure : record;
  }

  // The situation `sized` of `quick_error_of`, for outputs that have the sign of the truth.
  ULPGATE_DEVICE bool add_numbers(const FastPathLimits& limits, std::uint32_t first,
                                  const Batch<std::uint32_t>& got, const Batch<double>& one,
                                  const Batch<double>& other) {
    constexpr Format format = format_of(type);
    // These are finite, so that an output within them is too.
    constexpr float largest = FLT_MAX;
    const float lowest = limits.lowest > -largest ? limits.lowest : -largest;
    const float highest = limits.highest < largest ? limits.highest : largest;

    bool is_plain = true;
    std::uint32_t wrong_bits = 0;
    std::uint32_t unlike_ends = 0;
    Batch<Figure> steps;
    Figure most_steps = 0;
    ULPGATE_UNROLL
    for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
      const std::uint32_t index = first + k * platform::group_size;
      const std::uint32_t expected = narrow<type>(one[k]);
      const float value = to_float<type>(got[k]);
      is_plain = is_plain & (expected == narrow<type>(other[k])) & (size_of_encoding(expected) < infinite) &
                 (value >= lowest) & (value <= highest);
      wrong_bits |= got[k] ^ expected;
      unlike_ends |= high_word(one[k]) ^ high_word(other[k]);

      // A larger size has a larger figure, and figures are cheaper to compare.
      const double margin = magnitude(one[k]) * 0x1p-51 + least_size;
      const Figure absolute = std::max(figure_in_range(magnitude(value - one[k]) + margin),
                                       figure_in_range(magnitude(value - other[k]) + margin));
      const std::uint32_t binade =
          std::max(high_word(one[k]) & 0x7ff00000U, static_cast<std::uint32_t>(format.emin() + 1023) << 20);
      const Figure ulp = absolute + (static_cast<Figure>(1022 + format.precision) << figure_bits) -
                         (binade << (figure_bits - 20));
      const auto difference = static_cast<std::int32_t>(got[k] - expected);
      steps[k] = difference < 0 ? 0 - static_cast<Figure>(difference) : static_cast<Figure>(difference);

      keep_larger(absolute_, absolute_at_, absolute, index);
      keep_larger(ulp_, ulp_at_, ulp, index);
      keep_larger(steps_, steps_at_, steps[k], index);
      most_steps = std::max(most_steps, steps[k]);
      misrounded_ += std::min(steps[k], Figure{1});
      digest_ += narrow_digest_term(index, got[k]);
    }
    if (most_steps >= least_steps(first_packed_bin)) bins_ += pack_bins(steps);
    return is_plain & ((wrong_bits & sign) == 0) & ((unlike_ends >> 20) == 0);
  }

  // The situations `both_nan` and `both_infinite`, which have no error.
  ULPGATE_DEVICE bool add_infinities_and_nans(std::uint32_t first, const Batch<std::uint32_t>& got,
                                              const Batch<double>& one, const Batch<double>& other) {
    bool is_plain = true;
    ULPGATE_UNROLL
    for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
      const std::uint32_t size = size_of_encoding(got[k]);
      if ((high_word(one[k]) & 0x7fffffffU) > 0x7ff00000U) {
        is_plain =
            is_plain & (size > infinite) & ((got[k] & ~7U) != static_cast<std::uint32_t>(guard_value(type)));
      } else {
        is_plain = is_plain & (size == infinite) & (got[k] == narrow<type>(one[k])) &
                   (got[k] == narrow<type>(other[k]));
      }
      digest_ += narrow_digest_term(first + k * platform::group_size, without_payload<type>(got[k]));
    }
    return is_plain;
  }

  std::uint32_t inputs_ = 0;
  std::uint32_t misrounded_ = 0;
  Bits digest_ = 0;
  std::uint64_t bins_ = 0;
  // The largest figures so far, and their inputs.
  Figure ulp_ = 0;
  Figure steps_ = 0;
  Figure absolute_ = 0;
  std::uint32_t ulp_at_;
  std::uint32_t steps_at_;
  std::uint32_t absolute_at_;
};

}  // namespace ulpgate::screen

#ifdef __clang__
#pragma clang diagnostic pop
#endif
