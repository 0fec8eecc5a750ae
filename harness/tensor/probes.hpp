// Probes measure how many bits of the inputs, and of the accumulator, a kernel really keeps.
//
// A worst-case bound is too wide to show that a kernel rounds its f32 inputs to TF32, say. A probe for b bits
// is data whose result comes out right if b bits are kept, and loses its last bit if fewer are. Bisection on
// b then finds the number. Each probe is also a trial that is judged like any other, so a loss fails the case
// when the budget declares at least b bits. Beyond the declared bits the ordinary bound applies, and the
// probe only measures.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "budgets/entry.hpp"
#include "harness/tensor/data.hpp"

namespace ulpgate::harness::tensor {

// A probe can miss a loss, since the kernel's order of evaluation may avoid the partial result that would be
// rounded. But it cannot find one that is not there. So `lower_to` keeps the fewest bits at which any shape
// has shown a loss.
struct MeasuredBits {
  int bits = 0;           // 0 where it could not tell
  bool is_exact = false;  // one bit more was lost

  void lower_to(const MeasuredBits& other);
};

struct Probed {
  MeasuredBits inputs;
  MeasuredBits accumulator;
  MeasuredBits through_transform;

  void lower_to(const Probed& other);
  // "inputs rounded to 11 bits (TF32)", "accumulates in 8 bits".
  std::vector<std::string> in_words(Type type) const;
};

// Runs and judges the operands as they stand. Returns their CallFindings::largest_loss.
using TrialRunner = std::function<double(const Trial&)>;

Probed probe(Format format, const budgets::Arithmetic& declared, Noise noise, Operands& operands,
             const TrialRunner& attempt);

}  // namespace ulpgate::harness::tensor
