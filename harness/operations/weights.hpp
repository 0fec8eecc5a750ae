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
    const std::size_t highest = place_of_highest(logits.first(kept));
    maximum = logits[highest];
    // A weight that is sure to underflow is *dead*: it adds nothing, and so causes no rounding.
    const double dead_below = std::log(precision.underflow) - error_of(highest);
    std::int64_t below_maximum = 0;
    // Most of our data have long stretches of one logit, which need only one exponential.
    for (std::size_t first = 0, end = 0; first < logits.size(); first = end) {
      const double logit_error = error_of(first);
      end = first + 1;
      while (end < logits.size() && have_same_bits(logits[end], logits[first]) &&
             error_of(end) == logit_error)
        ++end;
      const double z = nearest_double(logits[first]) - nearest_double(maximum);
      if (z == -inf || z + 3 * precision.intermediate * -z + logit_error < dead_below) continue;
      const Real value = exponential(at_most(logits[first] - maximum));
      const double error = nearest_double(value) *
                           compounded((8 + 3 * magnitude(z)) * precision.intermediate + logit_error + stored);
      Real so_far = total;
      for (std::size_t i = first; i < end; ++i) {
        values[i] = value;
        errors[i] = error;
        if (i < kept) so_far = so_far + value;
      }
      total = so_far;
      const auto length = static_cast<std::int64_t>(end - first);
      live += length;
      below_maximum += z != 0 || logit_error != 0 ? length : 0;
    }
    const double sum = nearest_double(total);
    const double half_gap = stored == 0 ? 0 : precision.stored_gap / 2 * sum;
    double of_weights = 0;
    for (std::size_t i = 0; i < logits.size(); ++i) {
      errors[i] += std::min(nearest_double(values[i]) + errors[i], half_gap);
      of_weights += errors[i];
    }
    // An online softmax rescales its sum whenever the maximum grows, by an exponential and a product.
    of_summing =
        precision.of_additions(live) + 10 * precision.accumulator * static_cast<double>(below_maximum);
    total_error = of_weights + ((sum + of_weights) * compounded(of_summing) +
                                static_cast<double>(logits.size()) * precision.underflow);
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
  // The first of them. With std::max_element, each comparison would wait for the one before.
  static std::size_t place_of_highest(std::span<const Real> logits) {
    auto highest = logits.begin();
    for (auto next = highest; next != logits.end();) {
      highest = next;
      next = std::find_if(next, logits.end(), [top = nearest_double(*highest)](const Real& each) {
        return nearest_double(each) > top;
      });
    }
    return highest - logits.begin();
  }

  // A logit that a flaw left out of the maximum may be far above it.
  static Real at_most(const Real& z) { return nearest_double(z) > 700 ? Real(700) : z; }
};

}  // namespace ulpgate::harness::operations
