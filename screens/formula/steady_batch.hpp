// The fast path (fast_path.hpp) for a batch on the host whose errors never turn from one input to the next.
//
// That holds for a block's enclosures (block_truth.hpp) if the outputs are all the same, as nearly all of a
// quantiser's are. It also holds if outputs and enclosures are both in proportion to the inputs, as where
// GELU gives x or x / 2. If the first and the last output are then correctly rounded, all are, and one of
// those two has the largest error.
#pragma once

#include "screens/fast_path.hpp"
#include "screens/formula/block_truth.hpp"

namespace ulpgate::screen::formula {

constexpr std::uint32_t last_of_batch = platform::batch_size - 1;

// Whether each encoding is `increment` more than the one before.
template <class Encoding>
ULPGATE_DEVICE bool goes_up_by(std::uint32_t increment, const Encoding* outputs) {
  const std::uint32_t first = outputs[0];
  if (outputs[last_of_batch] != first + last_of_batch * increment) return false;
  std::uint32_t differences = 0;
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    differences |= outputs[k] ^ (first + k * increment);
  return differences == 0;
}

// For the outputs of the inputs first, first + 1, ...
template <Type type>
ULPGATE_DEVICE bool is_steady(const BlockTruth& truth, std::uint32_t first, const Storage<type>* outputs) {
  if constexpr (type == Type::f32) {
    const auto is_scaled_input = [&](std::uint32_t k) {
      return widen<type>(outputs[k]) == truth.scale * magnitude(widen<type>(first + k));
    };
    const bool scale_is_power_of_two = bit_cast<Bits>(truth.scale) << 12 == 0;
    if (truth.power == 1 && scale_is_power_of_two && is_scaled_input(0) && is_scaled_input(last_of_batch))
      return goes_up_by(1, outputs) && (outputs[0] ^ outputs[last_of_batch]) >> 23 == 0;
  }
  return goes_up_by(0, outputs);
}

// For a batch that `is_steady`, given the enclosures of its first and last inputs. If it returns false,
// `total` is as it was.
template <Type type>
bool try_steady_batch(const FastPathLimits& limits, std::uint32_t first, const Storage<type>* outputs,
                      Ends first_ends, Ends last_ends, LaneTotals& total) {
  const auto error_of = [&](std::uint32_t got, Ends ends) {
    if constexpr (is_narrow(type)) {
      return quick_narrow_error_of(limits, got, ends.one, ends.other);
    } else {
      return quick_error_of<type, false>(limits, got, ends.one, ends.other);
    }
  };
  const QuickError at_first = error_of(outputs[0], first_ends);
  const QuickError at_last = error_of(outputs[last_of_batch], last_ends);
  const QuickError most{at_first.needs_slow_path | at_last.needs_slow_path,
                        std::max(at_first.ulp, at_last.ulp), at_first.steps | at_last.steps,
                        std::max(at_first.absolute, at_last.absolute)};
  const bool has_one_ulp = ((high_word(first_ends.one) ^ high_word(last_ends.one)) >> 20) == 0;
  // Past a narrow format's range an output has no error, so the largest would be somewhere in the middle.
  const bool leaves_range = (at_first.absolute == 0) != (at_last.absolute == 0);
  if (most.steps != 0 || !has_one_ulp || leaves_range || !is_within(limits, most)) return false;

  const std::uint32_t output =
      is_narrow(type) ? narrow_without_payload(limits.format, outputs[0]) : without_payload<type>(outputs[0]);
  const std::uint32_t increment = outputs[1] - outputs[0];
  Bits digest = 0;
  for (std::uint32_t k = 0; k < platform::batch_size; ++k)
    digest += narrow_digest_term(first + k, output + k * increment);
  const std::uint32_t worst = at_first.absolute >= at_last.absolute ? first : first + last_of_batch;
  total.merge({platform::batch_size, 0, digest, key_of(most.ulp, worst), key_of(0, first),
               key_of(most.absolute, worst)});
  return true;
}

}  // namespace ulpgate::screen::formula
