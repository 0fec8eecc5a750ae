// The fast path: a branch-free look at a batch of outputs. It settles the batch only when there is nothing to
// say but figures; anything else goes to `judge`.
#pragma once

#include <algorithm>
#include <cstdint>

#include "screens/digest.hpp"
#include "screens/domain.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::screen {

struct Summary {
  std::uint32_t inputs = 0;
  std::uint32_t misrounded = 0;
  std::uint32_t troubles = 0;
  Bits digest = 0;
  Key ulp = 0;
  Key steps = 0;
  Key absolute = 0;

  ULPGATE_DEVICE void merge(const Summary& other) {
    inputs += other.inputs;
    misrounded += other.misrounded;
    troubles += other.troubles;
    digest += other.digest;
    ulp = ulp > other.ulp ? ulp : other.ulp;
    steps = steps > other.steps ? steps : other.steps;
    absolute = absolute > other.absolute ? absolute : other.absolute;
  }
};

template <Type type, bool directed>
ULPGATE_DEVICE std::uint32_t round_quickly(double value, Rounding rounding) {
  const std::uint32_t nearest = narrow<type>(value);
  if constexpr (!directed) return nearest;
  const double reached = magnitude(widen<type>(nearest));
  const bool outward =
      ((rounding == Rounding::upward) & (value > 0)) | ((rounding == Rounding::downward) & (value < 0));
  return nearest + (outward & (reached < magnitude(value)) ? 1 : 0) -
         (!outward & (reached > magnitude(value)) ? 1 : 0);
}

// The truth lies between `one` and `other`. Conditions are joined by & and |, since && would branch.
template <Type type, bool directed>
ULPGATE_DEVICE Summary glance(const Task& task, std::uint32_t index, std::uint32_t got, double one,
                              double other) {
  constexpr Format format = format_of(type);
  constexpr auto sign = static_cast<std::uint32_t>(format.sign_bit());
  constexpr auto infinite = static_cast<std::uint32_t>(format.infinity());

  const std::uint32_t expected = round_quickly<type, directed>(one, task.rounding);
  const bool rounds_alike = expected == round_quickly<type, directed>(other, task.rounding);
  const std::uint32_t got_size = got & (sign - 1);
  const std::uint32_t expected_size = expected & (sign - 1);
  const double value = widen<type>(got);
  const bool got_nan = got_size > infinite;
  const bool opposite = ((got ^ expected) & sign) != 0;

  const bool both_nan =
      is_nan(one) & got_nan & ((got & ~3U) != static_cast<std::uint32_t>(guard_value(format)));
  const bool both_infinite = !is_nan(one) & rounds_alike & (got == expected) & (got_size == infinite);
  const bool one_binade = ((bit_cast<Bits>(one) ^ bit_cast<Bits>(other)) >> 52) == 0;
  const bool below_overflow = !directed || magnitude(one) < power_of_two(format.emax() + 1);
  const bool sized = rounds_alike & one_binade & below_overflow & (got_size < infinite) &
                     (expected_size < infinite) & !(opposite & ((got_size | expected_size) == 0)) &
                     (value >= task.conventions.lowest) & (value <= task.conventions.highest);

  const std::uint32_t gap = got_size > expected_size ? got_size - expected_size : expected_size - got_size;
  const std::uint32_t steps = sized ? (opposite ? got_size + expected_size : gap) : 0;
  const double from_one = magnitude(value - one);
  const double from_other = magnitude(value - other);
  // The last term is for an odd end, which stands for the whole gap around it.
  const double farthest = (from_one > from_other ? from_one : from_other) + magnitude(one) * 0x1p-51;
  const double absolute = sized ? farthest : 0;
  const auto high = static_cast<std::int32_t>((bit_cast<Bits>(one) >> 32) & 0x7ff00000U);
  const std::int32_t binade = std::max(high, (format.emin() + 1023) << 20);
  const auto per_ulp =
      bit_cast<double>(static_cast<Bits>(((2045 + format.precision) * (1U << 20)) - binade) << 32);

  return {1,
          steps != 0 ? 1U : 0U,
          sized | both_nan | both_infinite ? 0U : 1U,
          digest_term(Bits{index} << 32, got_nan ? static_cast<std::uint32_t>(format.quiet_nan()) : got),
          size_key(absolute * per_ulp, index),
          steps_key(steps, index),
          size_key(absolute, index)};
}

// Whether a batch needs no closer look. A relative limit always does, since no glance measures it.
ULPGATE_DEVICE bool is_settled(const Limit& promise, const Summary& batch) {
  if (batch.troubles != 0) return false;
  if (promise.max_rel >= 0) return batch.absolute <= place_mask;
  const std::uint32_t steps = steps_in(batch.steps);
  return !promise.is_bounded() || (promise.bit_exact && steps == 0) || steps <= promise.max_steps ||
         size_in(batch.ulp) <= promise.max_ulp || size_in(batch.absolute) <= promise.max_abs;
}

}  // namespace ulpgate::screen
