// The truth of each output of a call, and how far from it a kernel with the declared arithmetic may be.
//
// The two are computed together, since a bound depends on the same sums as the truth.
// docs/operation-bounds.md derives the bounds, and each expect_*.cpp follows one of its sections.
#pragma once

#include <functional>

#include "harness/operations/precision.hpp"
#include "references/double_double.hpp"

namespace ulpgate::harness::operations {

// What is computed from two such numbers is the same too, so a stretch of them needs it computed only once.
inline bool have_same_bits(double a, double b) { return bit_cast<Bits>(a) == bit_cast<Bits>(b); }
inline bool have_same_bits(const references::DoubleDouble& a, const references::DoubleDouble& b) {
  return have_same_bits(a.head, b.head) && have_same_bits(a.tail, b.tail);
}

struct Expected {
  references::DoubleDouble truth;
  // An output must be some value within this of the truth, rounded to the result's type.
  double error = 0;
  // Where conventions differ, these are right too. NaN stands for no other value.
  bool or_nan = false;
  double or_value = not_a_number;
};

// Makes the reference imitate a wrong kernel, to see whether that would pass, or would explain a failure.
struct Flaw {
  std::int64_t terms_dropped = 0;  // from the end of each row's sums
  int keys_ahead = 0;              // causal attention sees this many keys too many
  int bits = 0;                    // if not 0, every step is rounded to so many
  bool is_unbiased = false;        // a norm divides its squares by n - 1
};

// Fills in one row of the output. It returns false if the arithmetic may overflow there or lose every digit,
// so that the row's bounds say little. Any thread may call it, while the operands last.
using Expectation = std::function<bool(std::int64_t row, std::span<Expected> expected)>;

struct Question {
  const Problem& problem;
  const Operands& operands;
  Precision precision;
  Flaw flaw{};
};

Expectation expectation_for(const Question& question);

}  // namespace ulpgate::harness::operations
