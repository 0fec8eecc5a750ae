// The fast path (fast_path.hpp) for a batch on the host whose outputs are all the same, and whose enclosures
// never turn from one input to the next.
//
// Rounding never turns either. So if that output is the correctly rounded one at the first input and at the
// last, it is at all of them, and its error is largest at one of those two. Nearly all the inputs of a
// quantiser are in such batches, as are those at which an activation function has come to 0 or 1.
#pragma once

#include "screens/fast_path.hpp"

namespace ulpgate::screen::formula {

// `ends_at(k)` is the enclosure of the input first + k. If it returns false, `total` is as it was.
template <Type type, class EndsAt>
bool try_steady_batch(const FastPathLimits& limits, std::uint32_t first, std::uint32_t got,
                      const EndsAt& ends_at, LaneTotals& total) {
  const auto error_between = [&](Ends ends) {
    if constexpr (is_narrow(type)) {
      return quick_narrow_error_of(limits, got, ends.one, ends.other);
    } else {
      return quick_error_of<type, false>(limits, got, ends.one, ends.other);
    }
  };
  constexpr std::uint32_t last = platform::batch_size - 1;
  const Ends first_ends = ends_at(0);
  const Ends last_ends = ends_at(last);
  const QuickError at_first = error_between(first_ends);
  const QuickError at_last = error_between(last_ends);
  const QuickError most{at_first.needs_slow_path | at_last.needs_slow_path,
                        std::max(at_first.ulp, at_last.ulp), at_first.steps | at_last.steps,
                        std::max(at_first.absolute, at_last.absolute)};
  const bool has_one_ulp = ((high_word(first_ends.one) ^ high_word(last_ends.one)) >> 20) == 0;
  // Past a narrow format's range an output has no error, so the largest would be somewhere in the middle.
  const bool leaves_range = (at_first.absolute == 0) != (at_last.absolute == 0);
  if (most.steps != 0 || !has_one_ulp || leaves_range || !is_within(limits, most)) return false;

  // A record names the earliest input that has the largest figure. In one binade, the error in ulps has the
  // same order as the absolute one.
  std::uint32_t worst = at_first.absolute >= at_last.absolute ? 0 : last;
  while (worst > 1 && error_between(ends_at(worst - 1)).absolute == most.absolute) --worst;
  const std::uint32_t output =
      is_narrow(type) ? narrow_without_payload(limits.format, got) : without_payload<type>(got);
  total.merge({platform::batch_size, 0, plateau_digest(first, output), key_of(most.ulp, first + worst),
               key_of(0, first), key_of(most.absolute, first + worst)});
  return true;
}

}  // namespace ulpgate::screen::formula
