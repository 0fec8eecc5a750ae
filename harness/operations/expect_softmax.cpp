// softmax, log_softmax and logsumexp.
#include "harness/operations/weights.hpp"

namespace ulpgate::harness::operations {
namespace {

// A row whose maximum is infinite, or that holds a NaN. Subtracting the maximum gives NaN there, and careful
// libraries give a limit or zeros, so all of those are right.
void expect_of_special_row(Kind kind, std::span<const double> x, double maximum, const Precision& precision,
                           std::span<Expected> expected) {
  const auto ties = static_cast<double>(std::ranges::count(x, maximum));
  const double share = compounded(16 * precision.intermediate + precision.of_additions(std::ssize(x)));
  const double nothing = kind == Kind::softmax ? 0 : -inf;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (kind == Kind::logsumexp) {
      expected[i] = {maximum, 0, true};
    } else if (is_nan(maximum)) {
      expected[i] = {not_a_number, 0, true, x[i] == -inf ? nothing : not_a_number};
    } else if (x[i] != maximum) {
      expected[i] = {nothing, 0, true};
    } else {
      const DoubleDouble even =
          kind == Kind::softmax ? 1 / DoubleDouble(ties) : 0 - logarithm(DoubleDouble(ties));
      expected[i] = {even, share * magnitude(even.head), true, maximum < 0 ? nothing : not_a_number};
    }
  }
}

// Equal logits have equal outputs, so `expected_at(i)` is asked only once for each stretch of them.
template <class ExpectedAt>
void expect_by_stretches(std::span<const double> x, std::span<Expected> expected,
                         const ExpectedAt& expected_at) {
  for (std::size_t i = 0; i < x.size();) {
    const double logit = x[i];
    const Expected of_stretch = expected_at(i);
    for (; i < x.size() && have_same_bits(x[i], logit); ++i) expected[i] = of_stretch;
  }
}

template <class Real>
void expect_probabilities(std::span<const double> x, const Weights<Real>& weights, const Precision& precision,
                          std::span<Expected> expected) {
  const Real inverse = Real(1) / weights.total;
  // A second exponential, where the maximum has grown since the first, and the division.
  const double largest_inverse =
      (1 + compounded(15 * precision.intermediate)) / (nearest_double(weights.total) - weights.total_error);
  // This is largest_inverse - inverse, without the cancellation.
  const double inverse_error =
      (compounded(15 * precision.intermediate) + weights.total_error * nearest_double(inverse)) /
      (nearest_double(weights.total) - weights.total_error);
  expect_by_stretches(x, expected, [&](std::size_t i) -> Expected {
    return {as_truth(weights.values[i] * inverse),
            (weights.errors[i] + 2 * precision.underflow) * largest_inverse +
                nearest_double(weights.values[i]) * inverse_error};
  });
}

template <class Real>
bool expect_softmax_of_row(const Question& question, std::span<const double> x,
                           std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const Kind kind = question.problem.kind();
  const std::span<const double> kept = kept_of(x, question.flaw);
  const auto [largest, has_nan] = maximum_of(kept);
  const double maximum = has_nan ? not_a_number : largest;
  if (!is_finite(maximum)) {
    expect_of_special_row(kind, x, maximum, precision, expected);
    return true;
  }
  if (magnitude(maximum) > precision.largest) return expect_anything(expected);

  const double of_input = precision.input_bits >= format_of(question.problem.types[0]).precision
                              ? 0
                              : precision.of_input(census_of(x).bits());
  const std::vector<Real> logits(x.begin(), x.end());
  const Weights<Real> weights(logits, kept.size(), precision, kind == Kind::softmax ? precision.stored : 0,
                              [&](std::size_t i) { return of_input * magnitude(x[i]); });
  if (!weights.keeps_a_digit()) return expect_anything(expected);
  if (kind == Kind::softmax) {
    expect_probabilities(x, weights, precision, expected);
    return true;
  }

  const double t = precision.intermediate;
  const Real log_total = logarithm(weights.total);
  const double log_size = magnitude(nearest_double(log_total));
  const double log_error =
      compounded(weights.total_error / nearest_double(weights.total)) + 8 * t * (1 + log_size);
  if (kind == Kind::logsumexp) {
    // A chain of logaddexp rounds a number as large as the result at each term.
    const double share = compounded(4 * t + precision.of_additions(weights.live));
    const double of_chain = 16 * precision.of_additions(weights.live);
    expected[0] = {as_truth(weights.maximum + log_total),
                   (log_error + of_chain) * (1 + share) + share * (magnitude(maximum) + log_size)};
    return true;
  }
  const double share = compounded(4 * t);
  expect_by_stretches(x, expected, [&](std::size_t i) -> Expected {
    const double z = x[i] - maximum;
    if (z == -inf) return {-inf};
    return {as_truth(logits[i] - weights.maximum - log_total),
            (log_error + of_input * magnitude(x[i])) * (1 + share) + share * (magnitude(z) + log_size), false,
            -z * 1.5 > precision.largest ? -inf : not_a_number};
  });
  return true;
}

}  // namespace

Expectation expect_softmax(const Question& question) {
  return in_suitable_reals(
      question, [question]<class Real>(Real, std::int64_t row, std::span<Expected> expected) {
        return expect_softmax_of_row<Real>(question, question.operands[0].row(row), expected);
      });
}

}  // namespace ulpgate::harness::operations
