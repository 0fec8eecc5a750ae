// The verdict on one output, where the truth is a formula. The screen and the reference share this code.
#pragma once

#include "screens/counts.hpp"

namespace ulpgate {

// What a formula says of one input.
struct FormulaTruth {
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
ULPGATE_PORTABLE void waive_sign(Format format, Bits got, FormulaTruth& formula_truth) {
  if (formula_truth.states_sign || !formula_truth.truth.decided || !format.is_zero(got) ||
      !format.is_zero(round_to(format, formula_truth.truth.one)) ||
      !format.is_zero(round_to(format, formula_truth.truth.other))) {
    return;
  }
  const auto align = [&](Exact& end) {
    if (is_negative(end.head) != format.is_negative(got)) end = {-end.head, -end.tail, end.exponent};
  };
  align(formula_truth.truth.one);
  align(formula_truth.truth.other);
}

}  // namespace detail

// `own` is for this input. `formula_truth_at(point)` is asked about others only where flushing is allowed.
template <class TruthSource>
ULPGATE_PORTABLE Judgement judge_by_formula(const Task& task, const Point& point, Bits got, FormulaTruth own,
                                            const TruthSource& formula_truth_at) {
  if (!own.has_value) return {Verdict::left_out, {}, got};
  const Format format = format_of(task.signature.result);
  detail::waive_sign(format, got, own);
  bool asked = false;
  return judge(task, point, got, [&](const Point& seen) -> Bracket {
    if (!asked) {
      asked = true;
      return own.truth;
    }
    FormulaTruth other = formula_truth_at(seen);
    // A kernel that flushes its argument turns sin(x) / x into 0 / 0. That explains a NaN, and nothing else.
    if (!other.has_value) return {true, {not_a_number}, {not_a_number}};
    detail::waive_sign(format, got, other);
    return other.truth;
  });
}

}  // namespace ulpgate
