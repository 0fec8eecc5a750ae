// Crafted data that measure how many bits of the inputs, and of the accumulator, really count.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "budgets/entry.hpp"
#include "harness/tensor/data.hpp"

namespace ulpgate::harness::tensor {

// A probe can miss a loss, but cannot find one that is not there.
struct Measured {
  int bits = 0;           // 0 where it could not tell
  bool is_exact = false;  // one bit more was lost

  void lower_to(const Measured& other);
};

struct Probed {
  Measured inputs;
  Measured accumulator;
  Measured through_transform;

  void lower_to(const Probed& other);
  // "inputs rounded to 11 bits (TF32)", "accumulates in 8 bits".
  std::vector<std::string> in_words(Type type) const;
};

// Runs and judges the operands as they stand. Answers with the largest error in a result that the type holds.
using TrialRunner = std::function<double(const Trial&)>;

Probed probe(Format format, const budgets::Arithmetic& declared, Noise noise, Operands& operands,
             const TrialRunner& attempt);

}  // namespace ulpgate::harness::tensor
