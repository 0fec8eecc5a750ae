// The exponentials of a row of logits, less their maximum, and their sum: the part that softmax and attention
// have in common.
#pragma once

#include "harness/operations/expect.hpp"

namespace ulpgate::harness::operations {

template <class Real>
struct Weights {
  // Only the first `kept` logits count toward the maximum and the total. All are finite or -inf, and one of
  // those is finite. A kernel's own logit i may be off by `error_of(i)`, and it may keep each weight with the
  // relative error `stored`.
  template <class ErrorOf>
  Weights(std::span<const Real> logits, std::size_t kept, const Precision& precision, double stored,
          const ErrorOf& error_of)
      : values(logits.size()), errors(logits.size()) {
    const auto highest = std::ranges::max_element(logits.first(kept), {},
                                                  [](const Real& each) { return nearest_double(each); });
    maximum = *highest;
    // A weight that is sure to underflow is *dead*: it adds nothing, and so causes no rounding.
    const double dead_below = std::log(precision.underflow) - error_of(highest - logits.begin());
    std::int64_t below_maximum = 0;
    for (std::size_t i = 0; i < logits.size(); ++i) {
      const double z = nearest_double(logits[i]) - nearest_double(maximum);
      if (z == -inf || z + 3 * precision.intermediate * -z + error_of(i) < dead_below) continue;
      values[i] = exponential(at_most(logits[i] - maximum));
      errors[i] = nearest_double(values[i]) *
                  compounded((8 + 3 * magnitude(z)) * precision.intermediate + error_of(i) + stored);
      if (i < kept) total = total + values[i];
      ++live;
      below_maximum += z != 0 || error_of(i) != 0 ? 1 : 0;
    }
    const double sum = nearest_double(total);
    const double half_gap = stored == 0 ? 0 : precision.stored_gap / 2 * sum;
    for (std::size_t i = 0; i < logits.size(); ++i) {
      errors[i] += std::min(nearest_double(values[i]) + errors[i], half_gap);
      total_error += errors[i];
    }
    // An online softmax rescales its sum whenever the maximum grows, by an exponential and a product.
    of_summing =
        precision.of_additions(live) + 10 * precision.accumulator * static_cast<double>(below_maximum);
    total_error += (sum + total_error) * compounded(of_summing) +
                   static_cast<double>(logits.size()) * precision.underflow;
  }

  bool keeps_a_digit() const { return total_error < nearest_double(total) / 2; }

  std::vector<Real> values;    // 0 for a dead one
  std::vector<double> errors;  // of each as the kernel first has it, absolute, and without underflow
  Real maximum = 0;
  Real total = 0;
  double total_error = 0;
  double of_summing = 0;  // the relative errors that a term meets on its way into a sum
  std::int64_t live = 0;

 private:
  // A logit that a flaw left out of the maximum may be far above it.
  static Real at_most(const Real& z) { return nearest_double(z) > 700 ? Real(700) : z; }
};

}  // namespace ulpgate::harness::operations
