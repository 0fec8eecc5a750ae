// The verdict on one output. The screen and the reference both judge with this code; they differ only in how
// closely they know the truth.
#pragma once

#include <array>
#include <cstdint>

#include "screens/poison.hpp"
#include "screens/task.hpp"

namespace ulpgate {

// The truth lies between the two ends, in either order.
struct Bracket {
  bool decided = false;
  Exact one;
  Exact other;
};

namespace detail {

ULPGATE_PORTABLE bool is_left_open(const Task& task, const Point& point, Bits got, const Exact& exact) {
  const Format format = format_of(task.signature.result);
  // No standard says what NaN becomes in a format that has none. Only a vendor's own promise fixes it.
  const Format own = task.has_widened_result() ? task.conventions.narrow_format : format;
  if (is_nan(exact.head) && !own.has_nan())
    return !task.rule.promise.bit_exact && got <= format.last_encoding();
  if (format.is_nan(got) && task.conventions.nan_for_signalling) {
    for (int i = 0; i < task.signature.arity; ++i) {
      const Type type = task.signature.arguments[i];
      if (!is_integer(type) && format_of(type).is_signalling(point[i])) return true;
    }
  }
  if (!format.is_zero(got) || exact.head != 0 || task.conventions.open_zero == OpenZero::never) return false;
  if (task.conventions.open_zero == OpenZero::always) return true;
  const Format first = format_of(task.signature.arguments[0]);
  if (task.conventions.open_zero == OpenZero::for_nonzero_argument) return !first.is_zero(point[0]);
  return first.is_zero(point[0]) && (point[0] ^ point[1]) == first.sign_bit();
}

// How many binades the function's size nearby lies above its value here.
ULPGATE_PORTABLE int depth_beside_zero(const Zeros& zeros, Format format, double x, const Exact& exact) {
  if (!is_finite(x) || magnitude(x) < zeros.from) return 0;
  // Half the exponent of the square is the exponent of the root, with no call to a library under test.
  const double square = zeros.size * zeros.size / (zeros.decays ? std::max(magnitude(x), 1.0) : 1);
  const Exact nearby{1, 0, exactly(square).exponent >> 1};
  return std::max(0, ulp_exponent(format, nearby) - ulp_exponent(format, exact));
}

// A function of an order n and of x, such as jn, is small where |x| is under |n|, but has no zeros there.
ULPGATE_PORTABLE int depth_beside_zero(const Task& task, const Point& point, double first,
                                       const Exact& exact) {
  const Signature& signature = task.signature;
  const bool has_order = signature.arity == 2 && is_integer(signature.arguments[0]);
  const double x = has_order ? decode(signature.arguments[1], point[1]) : first;
  if (magnitude(x) < magnitude(first)) return 0;
  return depth_beside_zero(task.conventions.zeros, format_of(signature.result), x, exact);
}

// For a number that stands for the equal one of a narrow format.
ULPGATE_PORTABLE Error measure_as_narrow(Format narrow, double got, const Exact& exact) {
  return is_value_of(narrow, got) ? measure(narrow, round_to(narrow, got), exact) : Error{Mismatch::bits};
}

// Not inlined: every screen's slow path shares one copy.
__attribute__((noinline)) ULPGATE_PORTABLE Judgement judge_against(const Task& task, const Point& point,
                                                                   Bits got, const Exact& exact) {
  const Format format = format_of(task.signature.result);
  const Conventions& conventions = task.conventions;
  const Bits expected = round_to(format, exact, task.rounding);
  const Call call{decode(task.signature.arguments[0], point[0]), decode(format, got),
                  decode(format, expected)};
  Error error;
  if (is_unwritten(task.signature, point, got)) {
    error.mismatch = Mismatch::unwritten;
  } else if (!is_left_open(task, point, got, exact)) {
    error = measure(format, got, exact, expected);
    if (error.steps != 0 && task.has_widened_result())
      error = measure_as_narrow(conventions.narrow_format, call.got, exact);
    if (const int depth = depth_beside_zero(task, point, call.x, exact); depth != 0)
      error.nearby_ulp = scaled(error.absolute, -depth - ulp_exponent(format, exact));
    const bool outside = call.got < conventions.lowest || call.got > conventions.highest;
    if (outside && error.mismatch == Mismatch::none) error.mismatch = Mismatch::range;
  }
  return verdict_on(task.rule, error, call, expected);
}

ULPGATE_PORTABLE bool lies_between(double value, const Bracket& truth) {
  const double one = scaled(truth.one.head, truth.one.exponent);
  const double other = scaled(truth.other.head, truth.other.exponent);
  return std::min(one, other) <= value && value <= std::max(one, other);
}

// Decided only if every value in the bracket gives the same rounding and verdict. The error is the larger
// end's.
ULPGATE_PORTABLE Judgement judge_between(const Task& task, const Point& point, Bits got,
                                         const Bracket& truth) {
  if (!truth.decided) return {};
  const Judgement one = judge_against(task, point, got, truth.one);
  const bool is_point = bit_cast<Bits>(truth.one.head) == bit_cast<Bits>(truth.other.head) &&
                        truth.one.tail == truth.other.tail && truth.one.exponent == truth.other.exponent;
  if (is_point) return one;

  const Format format = format_of(task.signature.result);
  const Judgement other = judge_against(task, point, got, truth.other);
  if (one.expected != other.expected || one.verdict != other.verdict ||
      one.error.mismatch != other.error.mismatch) {
    return {};
  }
  const bool has_size = one.error.ulp != 0 || other.error.ulp != 0;
  if (has_size && ulp_exponent(format, truth.one) != ulp_exponent(format, truth.other)) return {};
  // Between two ends that are both too far from `got`, there may be a value that is not.
  const bool broken = one.verdict == Verdict::fail || one.verdict == Verdict::known;
  if (broken && has_size && lies_between(decode(format, got), truth)) return {};
  return one.error.ulp >= other.error.ulp ? one : other;
}

constexpr bool is_accepted(Verdict verdict) {
  return verdict == Verdict::within || verdict == Verdict::unbounded || verdict == Verdict::allowed;
}

// `within` if `got` is a zero in place of a subnormal result that would have been accepted, and `undecided`
// if the bracket is too wide to tell.
ULPGATE_PORTABLE Verdict verdict_as_flushed_result(const Task& task, const Point& point, Bits got,
                                                   const Bracket& truth) {
  const Format format = format_of(task.signature.result);
  if (!format.is_zero(got) || !truth.decided || !is_ordinary(truth.one) || !is_ordinary(truth.other))
    return Verdict::fail;
  if (std::max(truth.one.exponent, truth.other.exponent) < format.emin()) return Verdict::within;
  const Bits largest_subnormal =
      (is_negative(truth.one.head) ? format.sign_bit() : 0) | (format.min_normal() - 1);
  const Verdict verdict = judge_between(task, point, largest_subnormal, truth).verdict;
  // A bracket around the least normal number holds subnormal truths too.
  const bool may_be_subnormal = std::min(truth.one.exponent, truth.other.exponent) < format.emin();
  return may_be_subnormal && verdict != Verdict::within ? Verdict::undecided : verdict;
}

// Flushes the arguments whose bit is set in `subset`; false unless all of them are subnormal.
ULPGATE_PORTABLE bool flush_arguments(const Signature& signature, int subset, Point& point) {
  for (int i = 0; i < signature.arity; ++i) {
    if (((subset >> i) & 1) == 0) continue;
    const Type type = signature.arguments[i];
    if (is_integer(type) || !format_of(type).is_subnormal(point[i])) return false;
    point[i] = format_of(type).flushed(point[i]);
  }
  return true;
}

}  // namespace detail

// `truth_at(point)` gives a Bracket. It is asked about further points only where flushing is allowed.
template <class TruthSource>
ULPGATE_PORTABLE Judgement judge(const Task& task, const Point& point, Bits got,
                                 const TruthSource& truth_at) {
  const Bracket truth = truth_at(point);
  const Judgement plain = detail::judge_between(task, point, got, truth);
  if (!task.rule.promise.allow_ftz || detail::is_accepted(plain.verdict) ||
      plain.verdict == Verdict::undecided || plain.error.mismatch == Mismatch::unwritten) {
    return plain;
  }
  const Judgement flushed{Verdict::flushed, {}, plain.expected};
  const Verdict as_flushed = detail::verdict_as_flushed_result(task, point, got, truth);
  if (as_flushed == Verdict::within) return flushed;
  bool undecided = as_flushed == Verdict::undecided;
  for (int subset = 1; subset < (1 << task.signature.arity); ++subset) {
    Point seen = point;
    if (!detail::flush_arguments(task.signature, subset, seen)) continue;
    const Bracket seen_truth = truth_at(seen);
    const Verdict verdict = detail::judge_between(task, seen, got, seen_truth).verdict;
    const Verdict also_flushed = detail::verdict_as_flushed_result(task, seen, got, seen_truth);
    if (detail::is_accepted(verdict) || also_flushed == Verdict::within) return flushed;
    undecided = undecided || verdict == Verdict::undecided || also_flushed == Verdict::undecided;
  }
  return undecided ? Judgement{} : plain;
}

}  // namespace ulpgate
