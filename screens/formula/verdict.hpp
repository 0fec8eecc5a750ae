// The verdict on one output, where the truth is a formula. The screen and the reference share this code.
#pragma once

#include "screens/counts.hpp"

namespace ulpgate {

// What a formula says of one input.
struct Saying {
  Bracket truth;
  bool has_value = true;
  bool states_sign = false;  // of a zero
};

// Where the sign of a computed zero gives a formula several values, an output is held to the one for which
// this is least.
ULPGATE_PORTABLE std::uint64_t remoteness(Format format, Bits got, const Exact& value) {
  const Bits expected = round_to(format, value);
  if (format.is_nan(got) || format.is_nan(expected))
    return format.is_nan(got) == format.is_nan(expected) ? 0 : ~std::uint64_t{0};
  return got == expected ? 0 : 1 + steps_between(format, got, expected);
}

namespace detail {

// Where `got` and the rounded truth are zeros of which the formula states no sign, they get the same one.
ULPGATE_PORTABLE void waive_sign(Format format, Bits got, Saying& saying) {
  if (saying.states_sign || !saying.truth.decided || !format.is_zero(got) ||
      !format.is_zero(round_to(format, saying.truth.one)) ||
      !format.is_zero(round_to(format, saying.truth.other))) {
    return;
  }
  const auto align = [&](Exact& end) {
    if (is_negative(end.head) != format.is_negative(got)) end = {-end.head, -end.tail, end.exponent};
  };
  align(saying.truth.one);
  align(saying.truth.other);
}

}  // namespace detail

// `own` is for this input. `saying_at(point)` is asked about others only where flushing is allowed.
template <class Oracle>
ULPGATE_PORTABLE Judgement judge_by_formula(const Task& task, const Point& point, Bits got, Saying own,
                                            const Oracle& saying_at) {
  if (!own.has_value) return {Verdict::left_out, {}, got};
  const Format format = format_of(task.signature.result);
  detail::waive_sign(format, got, own);
  bool asked = false;
  return judge(task, point, got, [&](const Point& seen) -> Bracket {
    if (!asked) {
      asked = true;
      return own.truth;
    }
    Saying other = saying_at(seen);
    // A kernel that flushes its argument turns sin(x) / x into 0 / 0. That explains a NaN, and nothing else.
    if (!other.has_value) return {true, {not_a_number}, {not_a_number}};
    detail::waive_sign(format, got, other);
    return other.truth;
  });
}

}  // namespace ulpgate
