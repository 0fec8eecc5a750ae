// attention: softmax(scale q k^T) v, for each head.
#include <memory>

#include "harness/operations/right_factor.hpp"
#include "harness/operations/weights.hpp"

namespace ulpgate::harness::operations {
namespace {

struct Head {
  RightFactor keys;  // transposed
  RightFactor values;
  bool has_specials = false;
};

std::vector<Head> heads_of(const Question& question) {
  const Array& k = question.operands[1];
  const Array& v = question.operands[2];
  const std::int64_t keys = k.shape[2];
  std::vector<Head> heads;
  for (std::int64_t first = 0; first < k.rows(); first += keys) {
    Head& head =
        heads.emplace_back(Head{{k.width(), keys, question.problem.types[1],
                                 [&](std::int64_t i, std::int64_t key) { return k.row(first + key)[i]; }},
                                {keys, v.width(), question.problem.types[2],
                                 [&](std::int64_t key, std::int64_t i) { return v.row(first + key)[i]; }}});
    for (std::int64_t key = 0; key < keys; ++key) head.has_specials |= head.keys.census(key).has_specials();
    for (std::int64_t i = 0; i < v.width(); ++i) head.has_specials |= head.values.census(i).has_specials();
  }
  return heads;
}

template <class Real>
bool expect_mean_of_values(const Weights<Real>& weights, const RightFactor& values, const Question& question,
                           std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const double of_input = precision.of_input(format_of(question.problem.types[2]).precision);
  const double share = compounded(weights.of_summing + of_input + precision.intermediate);
  const double total = nearest_double(weights.total);
  // As a factor of a tensor core, a weight may be subnormal too, once it is divided by the total.
  const double least =
      precision.truncating ? RightFactor::least_normal_of(question.problem.types[2]) * total : 0;
  std::vector<RightFactor::LeftTerm<Real>> left;
  left.reserve(weights.live);
  for (std::int64_t key = 0; key < std::ssize(weights.values); ++key) {
    const double weight = nearest_double(weights.values[key]);
    const double error = weights.errors[key];
    if (weight != 0)
      left.push_back({key, weights.values[key], error + std::max(weight + error, least) * share});
  }
  std::vector<Real> sums;
  std::vector<double> errors;
  values.multiply(left, std::ssize(expected), sums, errors);
  bool says_much = true;
  for (std::int64_t i = 0; i < std::ssize(expected); ++i) {
    const Census& census = values.census(i);
    if (!(2 * std::min(census.size, errors[i] / share) < precision.largest)) {
      says_much = expect_anything(expected.subspan(i, 1));
      continue;
    }
    const Real mean = sums[i] / weights.total;
    const double size = magnitude(nearest_double(mean));
    const double of_small_numbers =
        (census.size + static_cast<double>(weights.live)) * precision.underflow * total +
        (precision.truncating ? 2 * share * values.lift(i) : 0);
    const double error =
        (errors[i] + of_small_numbers + size * weights.total_error) / (total - weights.total_error);
    expected[i] = {as_truth(mean), error + (size + error) * compounded(6 * precision.intermediate)};
  }
  return says_much;
}

template <class Real>
bool expect_attention_of_row(const Question& question, const std::vector<Head>& heads, std::int64_t row,
                             std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const Problem& problem = question.problem;
  const Array& q = question.operands[0];
  const Head& head = heads[row / q.shape[2]];
  const std::int64_t keys = question.operands[1].shape[2];
  const std::int64_t seen = std::min(keys - question.flaw.terms_dropped,
                                     problem.causal ? row % q.shape[2] + 1 + question.flaw.keys_ahead : keys);
  if (seen <= 0) return expect_anything(expected);
  RowProduct<Real> scores(q.row(row), problem.types[0], head.keys, seen, precision);
  if (std::ranges::any_of(q.row(row), is_nan)) {
    // Some kernels take a row of NaN scores for one that is wholly masked.
    std::ranges::fill(expected, Expected{not_a_number, 0, true, 0});
    return true;
  }
  // Kernels differ in whether a masked or a dead key's infinity reaches the result.
  if (head.has_specials || scores.census.has_specials()) return expect_anything(expected);

  const Real scale =
      problem.scale ? Real(*problem.scale) : Real(1) / square_root(Real(static_cast<double>(q.width())));
  const double scale_size = magnitude(nearest_double(scale));
  const double t = precision.intermediate;
  // If the scale is applied to q or k first, the scores no longer add exactly.
  const double of_scaling = compounded(6 * t + precision.of_additions(scores.census.live));
  double maximum = -inf;
  for (std::int64_t key = 0; key < seen; ++key) {
    if (scores.may_overflow(key, precision) || !(2 * scale_size * scores.sizes[key] < precision.largest))
      return expect_anything(expected);
    scores.values[key] = scores.values[key] * scale;
    // An input that the scale has changed may need all its bits.
    const double of_inputs =
        2 * (precision.input_bits < precision.intermediate_bits ? precision.of_input(53) : 0);
    scores.errors[key] =
        scale_size * std::max(scores.errors[key] + 6 * t * scores.sizes[key],
                              (of_scaling + of_inputs * (1 + of_inputs)) * scores.sizes[key]);
    maximum = std::max(maximum, nearest_double(scores.values[key]));
  }
  // The scale may be folded into the exponential, and parts of a row may be joined by their logsumexp. Both
  // round a number as large as the maximum.
  const double of_shift = 4 * t * (magnitude(maximum) + std::log(static_cast<double>(seen))) + 20 * t;
  const double stored = std::max(
      precision.stored, precision.input_bits < precision.intermediate_bits ? precision.of_input(53) : 0);
  const Weights<Real> weights(scores.values, seen, precision, stored,
                              [&](std::size_t key) { return scores.errors[key] + of_shift; });
  if (!weights.keeps_a_digit()) return expect_anything(expected);
  return expect_mean_of_values(weights, head.values, question, expected);
}

}  // namespace

Expectation expect_attention(const Question& question) {
  const auto heads = std::make_shared<const std::vector<Head>>(heads_of(question));
  return in_suitable_reals(
      question, [question, heads]<class Real>(Real, std::int64_t row, std::span<Expected> expected) {
        return expect_attention_of_row<Real>(question, *heads, row, expected);
      });
}

}  // namespace ulpgate::harness::operations
