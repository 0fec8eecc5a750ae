// What one step of a declared arithmetic may lose. docs/operation-bounds.md builds every bound from these,
// and its symbols are given here.
#pragma once

#include <bit>
#include <cmath>

#include "budgets/entry.hpp"
#include "harness/operations/operation.hpp"
#include "references/vectors.hpp"

namespace ulpgate::harness::operations {

// A value goes through several roundings, whose relative errors are at most x when added up. This is the
// most that they can change it by together, whether it is multiplied or divided by them.
inline double compounded(double x) { return x < 0.5 ? x / (1 - x) : std::min(std::expm1(1.4 * x), 1e200); }

// To nearest, with a double's range.
inline double rounded_to_bits(double value, int bits) {
  const Bits last = Bits{1} << (53 - bits);
  const Bits encoding = bit_cast<Bits>(value);
  // A tie goes up only if the last bit is odd. With 53 bits this adds nothing.
  const Bits carried = encoding + (last - 1 + (encoding >> (53 - bits) & 1)) / 2;
  return references::either(is_finite(value), bit_cast<double>(carried & ~(last - 1)), value);
}

// What some numbers are like, as far as that limits the error of their sum.
struct Census {
  double size = 0;        // the sum of their magnitudes
  std::int64_t live = 0;  // how many are not zero
  double grid = inf;      // the largest power of two of which all are multiples
  Bits significands = 0;  // all their significands, or'ed together
  double special = 0;     // the sum of those that are not finite, which the rest leaves out

  void add(double value) {
    if (value == 0) return;
    if (!is_finite(value)) {
      special += value;
      return;
    }
    const double absolute = magnitude(value);
    const Bits bits = bit_cast<Bits>(absolute);
    constexpr Bits implied = Bits{1} << 52;
    size += absolute;
    ++live;
    significands |= bits | implied;
    grid = std::min(grid, bits % implied == 0 ? absolute : absolute - bit_cast<double>(bits & (bits - 1)));
  }
  // The most significant bits that any has.
  int bits() const { return live == 0 ? 0 : 53 - std::countr_zero(significands); }
  bool has_specials() const { return special != 0; }
};

Census census_of(std::span<const double> values);

struct Precision {
  Precision(const budgets::Arithmetic& declared, const Problem& problem);

  // The relative error of an input that has this many significant bits: v, or 0 if it loses none.
  double of_input(int bits) const { return bits <= input_bits ? 0 : power_of_two(1 - input_bits); }
  // The errors that one term can meet in a sum of so many, in any order.
  double of_additions(std::int64_t terms) const {
    return static_cast<double>(terms > 1 || truncating ? terms - (truncating ? 0 : 1) : 0) * addition;
  }
  // Whether no partial sum is rounded, if all terms are multiples of `grid` and their magnitudes add to
  // `size`.
  bool adds_exactly(double size, double grid) const { return size < grid * exact_multiples; }

  int accumulator_bits;
  int intermediate_bits;
  int input_bits;
  bool truncating;
  double accumulator;      // u: one rounding of a partial result
  double addition;         // u, or 4u for an addition that truncates
  double intermediate;     // t: one rounding of any other value
  double exact_multiples;  // of a grid, that the accumulator holds
  // s: a 16-bit kernel may keep probabilities or normalised values in its own type. Both are 0 for others.
  double stored = 0;
  double stored_gap = 0;  // between that type's subnormal numbers
  double underflow;       // the most that one step loses to underflow or flushing
  double largest;         // the largest number that partial results can hold
};

}  // namespace ulpgate::harness::operations
