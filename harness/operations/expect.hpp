// What the expect_*.cpp files share. Each is written once, for any of three types of real number.
#pragma once

#include <algorithm>

#include "harness/operations/expectation.hpp"
#include "references/fast_functions.hpp"

namespace ulpgate::harness::operations {

Expectation expect_sums(const Question& question);
Expectation expect_maxima(const Question& question);
Expectation expect_softmax(const Question& question);
Expectation expect_norm(const Question& question);
Expectation expect_matmul(const Question& question);
Expectation expect_attention(const Question& question);

using references::DoubleDouble;
using references::exponential;
using references::logarithm;
using references::nearest_double;
using references::square_root;

// A number of an arithmetic with too few bits, for Flaw::bits.
struct Coarse {
  static inline thread_local int bits = 53;
  double value = 0;

  Coarse() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): templates use it wherever they would use a double.
  Coarse(double exact) : value(rounded_to_bits(exact, bits)) {}

  friend Coarse operator+(Coarse a, Coarse b) { return a.value + b.value; }
  friend Coarse operator-(Coarse a, Coarse b) { return a.value - b.value; }
  friend Coarse operator*(Coarse a, Coarse b) { return a.value * b.value; }
  friend Coarse operator/(Coarse a, Coarse b) { return a.value / b.value; }
};
inline double nearest_double(Coarse x) { return x.value; }
inline bool have_same_bits(Coarse a, Coarse b) { return have_same_bits(a.value, b.value); }
inline Coarse exponential(Coarse x) { return exponential(x.value); }
inline Coarse logarithm(Coarse x) { return logarithm(x.value); }
inline Coarse square_root(Coarse x) { return square_root(x.value); }

inline DoubleDouble as_truth(const DoubleDouble& x) { return x; }
inline DoubleDouble as_truth(double x) { return x; }
inline DoubleDouble as_truth(Coarse x) { return x.value; }

// Chooses the type of real in which `row_in(Real, row, expected)` computes.
//
// The reference is itself one of the correct ways to compute the operation, so it keeps to the same bound
// for its own, finer steps. Those are at least 2^20 times finer than the declared ones, and so a margin of
// 2^-19 of each bound covers the reference's error, and the rounding of the bound itself.
template <class RowIn>
Expectation in_suitable_reals(const Question& question, RowIn row_in) {
  const bool doubles_suffice =
      question.precision.accumulator_bits <= 30 && question.problem.result != Type::f64;
  return
      [row_in, doubles_suffice, bits = question.flaw.bits](std::int64_t row, std::span<Expected> expected) {
        Coarse::bits = bits == 0 ? 53 : bits;
        const bool says_much = bits != 0         ? row_in(Coarse(), row, expected)
                               : doubles_suffice ? row_in(double(), row, expected)
                                                 : row_in(DoubleDouble(), row, expected);
        for (Expected& each : expected) each.error *= 1 + 0x1p-19;
        return says_much;
      };
}

// The terms that a flawed kernel still adds.
inline std::span<const double> kept_of(std::span<const double> terms, const Flaw& flaw) {
  return terms.first(std::max<std::int64_t>(0, std::ssize(terms) - flaw.terms_dropped));
}

struct Maximum {
  double of_numbers = -inf;
  bool has_nan = false;
};

inline Maximum maximum_of(std::span<const double> values) {
  Maximum maximum;
  for (const double value : values) {
    if (value <= maximum.of_numbers) [[likely]]
      continue;
    if (is_nan(value)) {
      maximum.has_nan = true;
    } else {
      maximum.of_numbers = value;
    }
  }
  return maximum;
}

// For a row that may overflow in the declared arithmetic, or has no agreed result.
inline bool expect_anything(std::span<Expected> expected) {
  std::ranges::fill(expected, Expected{0, inf, true});
  return false;
}

// A running mean, as in Welford's method, is rounded at every term, even a zero.
inline double error_of_mean(const Precision& precision, std::span<const double> x, const Census& census,
                            double mean) {
  const auto count = static_cast<double>(x.size());
  const double additions = precision.of_additions(std::ssize(x));
  double distances = 0;
  for (const double value : x) distances += magnitude(value - mean);
  // Each of the two bounds the additions' errors, in units of `additions`.
  const double rounded = std::min(7 * census.size, 2 * magnitude(mean) * count + 7 * distances);
  const double other_steps = 10 * precision.intermediate + precision.of_input(census.bits());
  return (additions * rounded + other_steps * census.size) / count *
             (1 + compounded(7 * additions + other_steps)) +
         (census.live == 0 ? 0 : count * precision.underflow);
}

}  // namespace ulpgate::harness::operations
