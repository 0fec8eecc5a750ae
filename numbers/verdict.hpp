// The one step from an error and a limit to a verdict. Pointwise functions, packets' bit rules, tensors,
// fills and patterns all take it, on the host and on the device.
#pragma once

#include <cstdint>

#include "numbers/limit.hpp"

namespace ulpgate {

// The budget for one region of the inputs.
struct Rule {
  Limit promise;  // or the observed limit or the floor, where nothing is promised
  Limit ceiling;  // of a known failure; where there is none, nothing meets it
};

enum class Verdict : std::uint8_t {
  within,     // meets its limit
  unbounded,  // there is no limit here
  allowed,    // a mismatch that the limit allows
  flushed,    // explained by flushing to zero, which the limit allows
  known,      // breaks its limit, under a known failure's ceiling
  fail,
  undecided,
  left_out,  // a user's formula or range says nothing of this input
};

struct Judgement {
  Verdict verdict = Verdict::undecided;
  Error error;
  Bits expected = 0;

  constexpr bool is_misrounded() const {
    return verdict == Verdict::flushed || error.steps != 0 || error.mismatch != Mismatch::none;
  }
};

// What a limit may ask about an output, besides its error.
struct Call {
  double x = 0;  // the first argument
  double got = 0;
  double expected = not_a_number;
};

namespace detail {

ULPGATE_PORTABLE bool is_known_failure(const Limit& ceiling, const Error& error, Mismatch kind, Call call) {
  if (ceiling.any_output || (ceiling.wrong_sign && call.got == -call.expected)) return true;
  if (magnitude(call.got) < ceiling.least_output || magnitude(call.got) > ceiling.largest_output)
    return false;
  if (ceiling.output_sign != 0 && !is_nan(call.got) && is_negative(call.got) != (ceiling.output_sign < 0))
    return false;
  // A result that is out of range or has other bits is still a number, so "just past 1" need not excuse 1000.
  const bool has_size = error.mismatch == Mismatch::none || error.mismatch == Mismatch::range;
  if (!has_size || !ceiling.is_bounded()) return kind != Mismatch::none && ceiling.allows(kind);
  return meets(ceiling, error, call.x) && (kind != Mismatch::range || ceiling.allows(kind));
}

}  // namespace detail

// A `range` mismatch comes with the size of its error, for a known failure's ceiling to be held against.
ULPGATE_PORTABLE Judgement verdict_on(const Rule& rule, const Error& error, Call call, Bits expected = 0) {
  const Limit& limit = rule.promise;
  Mismatch kind = error.mismatch;
  if (kind == Mismatch::none) {
    if (!limit.is_bounded()) return {Verdict::unbounded, error, expected};
    if (meets(limit, error, call.x)) return {Verdict::within, error, expected};
    if (limit.bit_exact) kind = Mismatch::bits;
  }
  Error reported = kind == Mismatch::none ? error : Error{kind};
  if (kind == Mismatch::range) reported.out_of_range = error.absolute;
  if (kind != Mismatch::none && limit.allows(kind)) return {Verdict::allowed, reported, expected};
  if (!detail::is_known_failure(rule.ceiling, error, kind, call)) return {Verdict::fail, reported, expected};
  // What a ceiling admits by its size keeps that size in the figures.
  const bool by_size =
      error.mismatch == Mismatch::none && (rule.ceiling.is_bounded() || rule.ceiling.wrong_sign);
  return {Verdict::known, by_size ? error : reported, expected};
}

}  // namespace ulpgate
