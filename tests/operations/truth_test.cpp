// The fast truth against MPFR, and the bounds against a plain kernel that rounds every step.
#include <gtest/gtest.h>

#include <set>

#include "harness/operations/comparison.hpp"
#include "harness/operations/data.hpp"
#include "harness/operations/specification.hpp"
#include "references/fast_functions.hpp"
#include "references/real.hpp"

namespace ulpgate::harness::operations {
namespace {

using references::BigReal;
using references::computed;
using references::DoubleDouble;
using BigReals = std::vector<BigReal>;

constexpr mpfr_prec_t test_bits = 256;

BigReal big(double value) { return {test_bits, value}; }
BigReal big(const DoubleDouble& value) { return big(value.head) + big(value.tail); }
double gap_between(const BigReal& a, const BigReal& b) { return std::abs((a - b).rounded()); }

TEST(FastFunctions, KeepToTheirStatedErrors) {
  Random random(0, "fast functions", Purpose::samples);
  for (int i = 0; i < 4000; ++i) {
    const double size = i % 2 == 0 ? 600 : 0.01;
    const DoubleDouble z(size * (2 * random.fraction() - 1), size * 0x1p-55 * random.fraction());
    const BigReal of_head = computed(test_bits, mpfr_exp, big(z.head).get());
    const BigReal whole = computed(test_bits, mpfr_exp, big(z).get());
    EXPECT_LT(gap_between(big(references::exponential(z.head)), of_head), 0x1p-50 * of_head.rounded())
        << z.head;
    const DoubleDouble power = references::exponential(z);
    EXPECT_LT(gap_between(big(power), whole), 0x1p-78 * power.head) << z.head;
    EXPECT_LT(gap_between(big(logarithm(power)), computed(test_bits, mpfr_log, big(power).get())), 0x1p-77);
    const BigReal root = computed(test_bits, mpfr_sqrt, big(power).get());
    EXPECT_LT(gap_between(big(square_root(power)), root), 0x1p-99 * root.rounded());
  }
}

BigReal total_of(const BigReals& terms) {
  BigReal total = big(0.0);
  for (const BigReal& term : terms) total += term;
  return total;
}

BigReals exponentials_less_maximum(const BigReals& logits, BigReal& maximum) {
  maximum = *std::ranges::max_element(
      logits, [](const BigReal& a, const BigReal& b) { return mpfr_less_p(a.get(), b.get()) != 0; });
  BigReals powers;
  for (const BigReal& logit : logits)
    powers.push_back(computed(test_bits, mpfr_exp, (logit - maximum).get()));
  return powers;
}

BigReals norm_by_definition(const Problem& problem, const Operands& operands, const BigReals& x) {
  const bool is_centred = problem.kind() == Kind::layer_norm;
  const BigReal count = big(static_cast<double>(x.size()));
  const BigReal mean = is_centred ? total_of(x) / count : big(0.0);
  BigReal squares = big(0.0);
  for (const BigReal& each : x) squares += (each - mean) * (each - mean);
  const BigReal root = computed(test_bits, mpfr_sqrt, (squares / count + big(problem.eps)).get());
  BigReals row;
  for (std::size_t i = 0; i < x.size(); ++i)
    row.push_back((x[i] - mean) / root * big(operands[1].values[i]) +
                  big(is_centred ? operands[2].values[i] : 0));
  return row;
}

BigReals attention_by_definition(const Problem& problem, const Operands& operands, std::int64_t row,
                                 const BigReals& q) {
  const std::int64_t n = operands[0].shape[2];
  const BigReal root = computed(test_bits, mpfr_sqrt, big(static_cast<double>(q.size())).get());
  BigReals scores(problem.causal ? row % n + 1 : n, big(0.0));
  for (std::int64_t key = 0; key < std::ssize(scores); ++key) {
    for (std::size_t i = 0; i < q.size(); ++i)
      scores[key] += q[i] * big(operands[1].row(row / n * n + key)[i]) / root;
  }
  BigReal maximum = big(0.0);
  const BigReals powers = exponentials_less_maximum(scores, maximum);
  const BigReal total = total_of(powers);
  BigReals out(q.size(), big(0.0));
  for (std::int64_t key = 0; key < std::ssize(scores); ++key) {
    for (std::size_t i = 0; i < q.size(); ++i)
      out[i] += powers[key] / total * big(operands[2].row(row / n * n + key)[i]);
  }
  return out;
}

BigReals row_by_definition(const Problem& problem, const Operands& operands, std::int64_t row) {
  BigReals x;
  for (const double value : operands[0].row(row)) x.push_back(big(value));
  const Kind kind = problem.kind();
  if (problem.operation->is_a_norm()) return norm_by_definition(problem, operands, x);
  if (kind == Kind::attention) return attention_by_definition(problem, operands, row, x);
  if (kind == Kind::sum) return {total_of(x)};
  if (kind == Kind::mean) return {total_of(x) / big(static_cast<double>(x.size()))};
  BigReals out;
  if (kind == Kind::matmul) {
    out.resize(operands[1].width(), big(0.0));
    for (std::int64_t i = 0; i < std::ssize(x); ++i) {
      for (std::size_t j = 0; j < out.size(); ++j) out[j] += x[i] * big(operands[1].row(i)[j]);
    }
    return out;
  }
  BigReal maximum = big(0.0);
  const BigReals powers = exponentials_less_maximum(x, maximum);
  const BigReal total = total_of(powers);
  const BigReal log_total = computed(test_bits, mpfr_log, total.get());
  if (kind == Kind::max) return {maximum};
  if (kind == Kind::logsumexp) return {maximum + log_total};
  for (std::size_t i = 0; i < x.size(); ++i) {
    out.push_back(kind == Kind::cumsum    ? (i == 0 ? x[0] : out.back() + x[i])
                  : kind == Kind::softmax ? powers[i] / total
                                          : x[i] - maximum - log_total);
  }
  return out;
}

// Calls take(question, data) for each kind of data, of each operation.
void for_all_data(const std::string& type, const Settings& settings,
                  const std::function<void(const Question&, const std::string&)>& take) {
  for (const Operation& operation : all_operations()) {
    Settings own = settings;
    if (operation.kind == Kind::attention && type == "f32") own["causal"] = "true";
    const Specification specification = specification_of(operation, type, "", own);
    const Problem& problem = specification.problem;
    const Precision precision(specification.arithmetic, problem);
    const Shape shape = operation.kind == Kind::matmul      ? Shape{3, 37, 9}
                        : operation.kind == Kind::attention ? Shape{1, 2, 11, 12}
                                                            : Shape{8, 37};
    const Runs runs = runs_for(problem, precision, shape, false, 1, {1});
    for (const DataKind& kind : data_kinds_for(operation.kind)) {
      DataWriter writer(problem, precision, shape, runs, 0, {2});
      if (kind.write(writer))
        take({problem, writer.operands, precision},
             std::string(operation.name) + " in " + type + " with " + kind.text);
    }
  }
}

std::vector<Expected> expected_row(const Question& question, std::int64_t row) {
  std::vector<Expected> expected(elements_in(question.problem.output_shape(question.operands)) /
                                 question.operands[0].rows());
  expectation_for(question)(row, expected);
  return expected;
}

TEST(OperationTruth, IsWithinTheMarginThatTheBoundsLeaveForIt) {
  int compared = 0;
  for (const char* type : {"f16", "bf16", "f32", "f64"}) {
    for_all_data(type, {}, [&](const Question& question, const std::string& data) {
      for (std::int64_t row = 0; row < question.operands[0].rows(); ++row) {
        const std::vector<Expected> expected = expected_row(question, row);
        const BigReals truths = row_by_definition(question.problem, question.operands, row);
        for (std::size_t i = 0; i < truths.size(); ++i) {
          if (expected[i].or_nan || !is_finite(expected[i].truth.head)) continue;
          ++compared;
          // A weight that underflows in any kernel is taken as 0.
          ASSERT_LE(gap_between(big(expected[i].truth), truths[i]),
                    0x1p-20 * expected[i].error + 16 * question.precision.underflow)
              << data;
        }
      }
    });
  }
  EXPECT_GT(compared, 50000);
}

TEST(OperationBounds, HoldAKernelThatRoundsEveryStepAsDeclared) {
  for (const auto& [type, bits] :
       {std::pair("f16", 11), {"f16", 24}, {"bf16", 8}, {"f32", 24}, {"f32", 16}, {"f64", 24}}) {
    double largest_share = 0;
    for_all_data(type, {{"accumulator_bits", std::to_string(bits)}},
                 [&](const Question& question, const std::string& data) {
                   const Format format = format_of(question.problem.result);
                   const int declared = question.precision.accumulator_bits;
                   for (std::int64_t row = 0; row < question.operands[0].rows(); ++row) {
                     const std::vector<Expected> expected = expected_row(question, row);
                     const std::vector<Expected> rounded = expected_row(
                         {question.problem, question.operands, question.precision, {.bits = declared}}, row);
                     for (std::size_t i = 0; i < expected.size(); ++i) {
                       if (rounded[i].error == inf) continue;
                       const double share = share_of_bound(
                           expected[i], decode(format, round_to(format, rounded[i].truth.head)), format);
                       ASSERT_LE(share, 1) << data << " and " << declared << " bits";
                       largest_share = std::max(largest_share, share);
                     }
                   }
                 });
    // Under a narrow result's own rounding, little of a wide accumulator's error shows.
    EXPECT_GT(largest_share, bits <= 11 || type != std::string("f16") ? 0.1 : 0) << type;
  }
}

TEST(OperationBounds, OfSoftmaxDoNotGrowWithAnOffset) {
  for (const char* name : {"softmax", "log_softmax"}) {
    const Specification specification = specification_of(*operation_named(name), "f32", "", {});
    const Operands x{{{2, 3}, {0.5, -2, 3, 65536.5, 65534, 65539}}};
    const Question question{specification.problem, x, {specification.arithmetic, specification.problem}};
    for (int i = 0; i < 3; ++i)
      EXPECT_EQ(expected_row(question, 0)[i].error, expected_row(question, 1)[i].error);
  }
}

TEST(OperationBounds, AdmitOnlyTheRoundingOfAnExactResult) {
  const Format f16 = format_of(Type::f16);
  EXPECT_EQ(share_of_bound({2049.0}, 2048, f16), 0);
  EXPECT_EQ(share_of_bound({2049.0}, 2050, f16), 0);
  EXPECT_GT(share_of_bound({2048.0}, 2047, f16), 1);
  EXPECT_GT(share_of_bound({2047.0}, 2048, f16), 1);
  EXPECT_GT(share_of_bound({0x1p-24}, 0, f16), 1);
  EXPECT_EQ(share_of_bound({65520.0}, inf, f16), 0);
  EXPECT_EQ(share_of_bound({65519.0}, inf, f16), inf);
  EXPECT_EQ(share_of_bound({1.0, inf, true}, never_written, f16), inf);
}

TEST(OperationRuns, VisitEveryPositionOrSayHowMany) {
  for (const std::int64_t calls : {2, 5, 21}) {
    const Runs runs{1001, 16, 3, calls, {40}};
    std::set<std::int64_t> firsts;
    for (std::int64_t turn = 0; turn < 3 * calls; ++turn) firsts.insert(runs.first_live(turn / 3, turn % 3));
    EXPECT_EQ(static_cast<double>(firsts.size()) / 63, runs.covered());
    EXPECT_EQ(*firsts.begin(), 0);
    EXPECT_EQ(*firsts.rbegin(), 992);
  }
}

}  // namespace
}  // namespace ulpgate::harness::operations
