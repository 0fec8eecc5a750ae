// The data of the exact and the bounded checks. Each function writes the operands, and says what it wrote.
#pragma once

#include "harness/tensor/operands.hpp"
#include "harness/tensor/trial.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness::tensor {

// Random bits that depend on nothing but a key and a place.
struct Noise {
  Bits key;

  Noise split(Bits part) const { return {scramble(key + part + 1)}; }
  Bits at(std::int64_t a, std::int64_t b = 0) const { return scramble(key + a * 0x9e3779b97f4a7c15ULL + b); }
  std::int64_t below(std::int64_t limit, std::int64_t a, std::int64_t b = 0) const {
    return static_cast<std::int64_t>((at(a, b) >> 1) % limit);
  }
};

// Small integers, over as many passes as it takes to give each position its turn, or as are affordable.
class ExactData {
 public:
  // No integer is larger than 2^widest.
  ExactData(const Problem& problem, Format format, int widest, int accumulator_bits,
            std::int64_t affordable_passes);

  std::size_t passes() const;
  double covered() const;
  Trial write(std::size_t pass, Noise noise, Operands& operands) const;

 private:
  Trial write_terms(std::size_t pass, Noise noise, Operands& operands) const;

  const Problem& problem_;
  Format format_;
  int widest_;
  int sum_bits_;
  std::int64_t period_ = 1;  // the terms of one pass are this far apart
  Integers starts_;
};

// The first `count` of the places up to `length`, each once: the last, the first, then others spread between.
Integers places_to_visit(std::int64_t length, std::int64_t count);

// For an accumulator wider than the type: every term is a small integer, and the second half undoes the
// first, in the same order or mirrored. So the type holds the result, and the partial sums need up to `bits`.
Trial write_opposites(bool mirrored, int bits, Noise noise, Operands& operands);

// A NaN at that term, in half the lines. There is one input.
Trial write_nan(std::int64_t term, Noise noise, Operands& operands);
// One infinity in each line of a sum, with the signs in turn. There is one input.
Trial write_infinite_sums(Noise noise, Operands& operands);
// Only the infinity that every number beats, for min and max.
Trial write_infinities(Operands& operands);

enum class Signs : std::uint8_t { positive, zero_mean, cancelling };
// Numbers that use every bit of the format.
Trial write_reals(Signs signs, Format format, Noise noise, Operands& operands);

}  // namespace ulpgate::harness::tensor
