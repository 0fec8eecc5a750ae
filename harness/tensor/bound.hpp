// The error that a declared arithmetic can make, in any order of evaluation. docs/bounds.md derives it.
#pragma once

#include "budgets/entry.hpp"
#include "harness/tensor/problem.hpp"
#include "harness/tensor/trial.hpp"

namespace ulpgate::harness::tensor {

// An output may be off by `of_size` times the sum of its terms' magnitudes, plus `of_value` times the
// magnitude of its truth, plus `absolute`. The first part is for the roundings within the sum, which do not
// shrink when terms cancel. The second is for the roundings of the finished sum, and the third for underflow
// and for transforms.
struct Bound {
  double of_size = 0;
  double of_value = 0;
  double absolute = 0;
  bool only_the_result_rounds = false;  // so a truth that the type can hold must be met exactly

  double at(const references::Folded& truth, bool is_representable) const {
    if (only_the_result_rounds && is_representable) return 0;
    // The margin is for the reference's error and for the rounding of this very sum.
    return (of_size * truth.size + of_value * magnitude(truth.head) + absolute) * (1 + 0x1p-30);
  }
};

// No term is larger than `peak`.
Bound bound_for(const budgets::Arithmetic& declared, Format format, const Problem& problem,
                const Trial& trial, double peak);

// A mean's division hides this many of the sum's last bits.
constexpr int bits_hidden_by_mean = 4;

}  // namespace ulpgate::harness::tensor
