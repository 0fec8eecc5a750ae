// The tensors' reference against MPFR, and the data that it is given.
#include <gtest/gtest.h>

#include "harness/tensor/bound.hpp"
#include "harness/tensor/data.hpp"
#include "harness/tensor/encoding.hpp"
#include "references/big.hpp"
#include "suites/rows.hpp"

namespace ulpgate::harness::tensor {
namespace {

using references::Big;
using references::Folded;

ScaledIntegers grid_of(const Operands::OperandData& side, std::int64_t length) {
  Bits used = 0;
  for (std::int64_t i = 0; i < length; ++i) used |= std::abs(side.counts[i]);
  return {side.counts, side.exponent, static_cast<int>(std::bit_width(used))};
}

double value_at(const ScaledIntegers& grid, std::int64_t offset) {
  return scaled(static_cast<double>(grid.counts[offset]), grid.exponent);
}

std::vector<Problem> varied_problems() {
  std::vector<Problem> problems{
      contraction(Layout::row_major, {3, 5, 2, 7}, {2, 7, 3, 2, 1}, {2, 0, 3, 1}),
      contraction(Layout::column_major, {1, 300'000}, {300'000, 1}, {1, 0}),
      convolution(Layout::column_major, {3, 6, 5, 4, 2}, {3, 4, 2}, {1, 2, 3}),
      image_convolution(Layout::column_major, {2, 3, 6, 7}, {2, 3, 3, 2}, {{1, 2}, {2, 1}, {1, 3}})};
  for (const Combine combine : {Combine::sum, Combine::mean, Combine::product, Combine::min, Combine::max})
    problems.push_back(reduction(combine, NanRule::kept, Layout::row_major, {3, 23, 4, 19}, {1, 3}));
  return problems;
}

void expect_as_mpfr(const Problem& problem, Type type, const ScaledIntegers& lead,
                    const ScaledIntegers& other) {
  std::vector<Folded> results(problem.output.size());
  fold(problem.fold, lead, other, 0, results);
  const Combine combine = problem.fold.combine;
  walk(problem.fold.outputs, 0, std::ssize(results),
       [&](std::int64_t output, std::int64_t first, std::int64_t second) {
         Big value(1200, combine == Combine::product ? 1 : problem.sums() ? 0 : not_a_number);
         Big term(106);
         double size = 0;
         walk(problem.fold.terms, 0, problem.terms(),
              [&](std::int64_t, std::int64_t in_lead, std::int64_t in_other) {
                mpfr_set_d(term, value_at(lead, first + in_lead), MPFR_RNDN);
                if (problem.other) mpfr_mul_d(term, term, value_at(other, second + in_other), MPFR_RNDN);
                size += magnitude(mpfr_get_d(term, MPFR_RNDN));
                constexpr std::array operations{mpfr_add, mpfr_add, mpfr_mul, mpfr_min, mpfr_max};
                operations.at(static_cast<std::size_t>(combine))(value, value, term, MPFR_RNDN);
              });
         const double divisor = combine == Combine::mean ? static_cast<double>(problem.terms()) : 1;
         mpfr_div_d(value, value, divisor, MPFR_RNDN);
         const Folded& got = results[output];
         const Exact truth = references::from_truncated(term, mpfr_set(term, value, MPFR_RNDZ));
         EXPECT_EQ(round_to(format_of(type), got.exact()), round_to(format_of(type), truth));
         mpfr_sub_d(value, value, got.head, MPFR_RNDN);
         mpfr_sub_d(value, value, got.tail, MPFR_RNDN);
         EXPECT_LE(magnitude(mpfr_get_d(value, MPFR_RNDA)),
                   magnitude(got.head) * (combine == Combine::product ? 20 : 1) * 0x1p-100);
         EXPECT_NEAR(got.size, problem.sums() ? size / divisor : magnitude(got.head), got.size * 1e-10);
       });
}

TEST(Fold, AgreesWithMpfrOnDataThatEveryTypeHoldsExactly) {
  OperandStorage storage;
  for (const Problem& problem : varied_problems()) {
    for (const Type type : suites::all_widths) {
      for (const Signs signs : {Signs::positive, Signs::zero_mean, Signs::cancelling}) {
        SCOPED_TRACE(problem.text);
        Operands operands(problem, storage);
        write_reals(signs, format_of(type), {static_cast<Bits>(problem.work())}, operands);
        const ScaledIntegers lead = grid_of(operands.lead, problem.lead.size());
        expect_as_mpfr(problem, type, lead,
                       grid_of(operands.other, problem.other ? problem.other->copy_size : 0));
        with_encoding(type, [&]<class Coder>(Coder) {
          for (std::int64_t i = 0; i < problem.lead.size(); ++i)
            ASSERT_EQ(decode(type, Coder::encode(value_at(lead, i))), value_at(lead, i));
        });
      }
    }
  }
}

TEST(Fold, CancellingDataCancel) {
  OperandStorage storage;
  const Problem problem = contraction(Layout::column_major, {1, 1000}, {1000, 1}, {1, 0});
  Operands operands(problem, storage);
  write_reals(Signs::cancelling, format_of(Type::f32), {1}, operands);
  Folded result;
  fold(problem.fold, grid_of(operands.lead, 1000), grid_of(operands.other, 1000), 0, std::span(&result, 1));
  EXPECT_NE(result.head, 0);
  EXPECT_LT(magnitude(result.head), result.size * 1e-4);
}

TEST(ExactData, CoverTheShareThatTheyClaimAndCannotRound) {
  OperandStorage storage;
  for (const std::int64_t terms : {1, 2, 255, 256, 257, 512, 513, 1000, 70'000}) {
    for (const std::int64_t passes : {2, 3, 256}) {
      const Problem problem = reduction(Combine::sum, NanRule::kept, Layout::column_major, {terms}, {0});
      Operands operands(problem, storage);
      const ExactData data(problem, format_of(Type::bf16), 8, 8, passes);
      std::vector<bool> covered(terms);
      for (std::size_t pass = 0; pass < data.passes(); ++pass) {
        data.write(pass, {pass}, operands);
        std::int64_t size = 0;
        for (std::int64_t i = 0; i < terms; ++i) {
          size += std::abs(operands.lead.counts[i]);
          covered[i] = covered[i] || operands.lead.counts[i] != 0;
        }
        EXPECT_LE(size, 256);
      }
      EXPECT_TRUE(covered.front() && covered.back()) << terms;
      EXPECT_DOUBLE_EQ(data.covered(), static_cast<double>(std::count(covered.begin(), covered.end(), true)) /
                                           static_cast<double>(terms));
    }
  }
}

// 1 + u + u + ..., added from the left, loses every u.
TEST(Bound, IsNearlyReachedByTheWorstSum) {
  constexpr std::int64_t terms = 100;
  const Problem problem = reduction(Combine::sum, NanRule::kept, Layout::column_major, {terms}, {0});
  const double error = (terms - 1) * 0x1p-24;
  const double bound = bound_for({24}, format_of(Type::f32), problem, {TrialKind::bounded, "", terms}, 1)
                           .at({1 + error, 0, 1 + error}, false);
  EXPECT_GE(bound, error);
  EXPECT_LT(bound, error * 1.001);
}

}  // namespace
}  // namespace ulpgate::harness::tensor
