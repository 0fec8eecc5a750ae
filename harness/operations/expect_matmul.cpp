// matmul, with or without scales.
#include <memory>

#include "harness/operations/right_factor.hpp"

namespace ulpgate::harness::operations {
namespace {

// The sum of the products that are not finite, which is the whole result.
double special_product(std::span<const double> row, const Array& b, std::int64_t column) {
  double sum = 0;
  for (std::int64_t i = 0; i < std::ssize(row); ++i) {
    const double element = b.row(i)[column];
    if (!is_finite(row[i]) || !is_finite(element)) sum += row[i] * element;
  }
  return sum;
}

template <class Real>
bool expect_matmul_of_row(const Question& question, const RightFactor& right, std::int64_t row,
                          std::span<Expected> expected) {
  const Precision& precision = question.precision;
  const Operands& operands = question.operands;
  const std::span<const double> terms = kept_of(operands[0].row(row), question.flaw);
  const RowProduct<Real> product(terms, question.problem.types[0], right, std::ssize(expected), precision);
  const Scales scales = question.problem.scales;
  bool says_much = product.keeps_a_digit;
  for (std::int64_t j = 0; j < std::ssize(expected); ++j) {
    const double scale_a = scales == Scales::none ? 1 : operands[2].values[scales == Scales::row ? row : 0];
    const double scale_b = scales == Scales::none ? 1 : operands[3].values[scales == Scales::row ? j : 0];
    const double scale = magnitude(scale_a * scale_b);
    if (product.census.has_specials() || right.census(j).has_specials()) {
      // A kernel that splits each factor into parts subtracts one infinity from another.
      expected[j] = {special_product(terms, operands[1], j) * scale_a * scale_b, 0, true};
    } else if (product.may_overflow(j, precision) || !(scale * product.sizes[j] < precision.largest)) {
      says_much = expect_anything(expected.subspan(j, 1));
    } else if (scales == Scales::none) {
      expected[j] = {as_truth(product.values[j]), product.errors[j]};
    } else {
      // The scales may be applied to the factors, which then no longer add exactly.
      const double share =
          compounded(3 * precision.intermediate + precision.of_additions(product.census.live));
      expected[j] = {as_truth(product.values[j] * Real(scale_a) * Real(scale_b)),
                     scale * (product.errors[j] + share * product.sizes[j]) + precision.underflow};
      says_much = says_much && share < 1;
    }
  }
  return says_much;
}

}  // namespace

Expectation expect_matmul(const Question& question) {
  const Array& b = question.operands[1];
  const auto right = std::make_shared<const RightFactor>(
      b.shape[0], b.width(), question.problem.types[1],
      [&](std::int64_t term, std::int64_t column) { return b.values[term * b.width() + column]; });
  return in_suitable_reals(
      question, [question, right]<class Real>(Real, std::int64_t row, std::span<Expected> expected) {
        return expect_matmul_of_row<Real>(question, *right, row, expected);
      });
}

}  // namespace ulpgate::harness::operations
