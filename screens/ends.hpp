// An enclosure (enclosure.hpp) as two plain doubles, and the way from those to what `judge` takes.
#pragma once

#include "screens/judge.hpp"

namespace ulpgate::screen {

struct Ends {
  double one;
  double other;
};

namespace detail {

// An odd end stands for the whole gap between its two even neighbours (enclosure.hpp), but `judge` needs a
// definite value. This gives the value in that gap that is farthest from the opposite end: just inside the
// even neighbour.
ULPGATE_PORTABLE Exact outermost(double end, double opposite) {
  const Bits bits = bit_cast<Bits>(end);
  if ((bits & 1) == 0) return exactly(end);
  const bool outer = magnitude(end) > magnitude(opposite);
  Exact exact = exactly(outer ? end : bit_cast<double>(bits - 1));
  const double tail = outer ? 0x1p-52 - 0x1p-105 : 0x1p-105;
  exact.tail = is_negative(end) ? -tail : tail;
  return exact;
}

}  // namespace detail

ULPGATE_PORTABLE Bracket bracket_of(Ends ends) {
  if (is_nan(ends.one)) return {true, {not_a_number}, {not_a_number}};
  return {is_negative(ends.one) == is_negative(ends.other), detail::outermost(ends.one, ends.other),
          detail::outermost(ends.other, ends.one)};
}

}  // namespace ulpgate::screen
