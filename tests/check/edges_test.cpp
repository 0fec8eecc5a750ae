// Formulas at infinities, at NaN, at poles and outside their functions' domains.
#include <gmock/gmock.h>

#include <cmath>

#include "harness/check/check.hpp"
#include "harness/compare/certify.hpp"
#include "references/formula/formula.hpp"
#include "references/values.hpp"
#include "tests/check/usual_formulas.hpp"

namespace ulpgate::edges_test {
namespace {

using references::Formula;
using references::Statement;
using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

references::Question question_of(double x, double y = 0, double z = 0) {
  return {{x, y, z}, format_of(Type::f32), Rounding::nearest};
}

// With the sign of a zero left off.
std::string text_of(const Exact& value) {
  return hex_text(decode(Type::f32, round_to(format_of(Type::f32), value)) + 0.0);
}

std::vector<std::string> values_of(const Formula& formula, const references::Question& question) {
  std::vector<std::string> texts;
  for (const Statement& each : formula.alternatives_at(question)) {
    texts.push_back(each.kind == Statement::value      ? text_of(each.nearest)
                    : each.kind == Statement::no_value ? "indeterminate"
                                                       : "undecided");
  }
  return texts;
}

TEST(FormulaEdges, FollowFromCAndTheExtendedRealLine) {
  const double nan = not_a_number;
  for (const auto& [text, x, values] : std::vector<std::tuple<std::string, double, std::vector<double>>>{
           {"sqrt(x)", -1, {nan}},
           {"log(x - 1)", 1, {-inf}},
           {"1 / (1 + exp(-x))", -inf, {0}},
           {"1 / (1 + exp(-x))", inf, {1}},
           {"0 * x + 1", nan, {nan}},
           {"0 * tgamma(x)", -2, {nan}},
           {"x > 0 ? x : 0", nan, {0}},
           {"x < 0 ? 0 : x", nan, {nan}},
           {"x ? 1 : 2", nan, {1}},
           {"max(x, 3)", nan, {3}},
           {"pow(x, 0)", nan, {1}},
           {"pow(0.1, x)", -inf, {inf}},
           {"igamma(0.3, x)", inf, {1}},
           {"to_f16(x / 3)", 1e30, {inf}},
           {"gelu(x)", -inf, {0}},
           {"gelu_tanh(x)", -inf, {0}},
           {"silu(x)", -inf, {0}},
           {"softplus(x)", -inf, {0}},
           {"gelu(x) + gelu_tanh(x) + silu(x) + softplus(x)", inf, {inf}},
           {"isnan(gelu(x)) + isnan(gelu_tanh(x)) + isnan(silu(x)) + isnan(softplus(x))", nan, {4}},
           {"1 / x", -0.0, {-inf}},
           {"1 / -x", -0.0, {inf}},
           {"x^-2", -0.0, {inf}},
           {"1 / exp(x)", -inf, {inf}},
           {"1 / (x * x)", -0.0, {inf}},
           {"-1 / sqrt(x^2 + x^4)", -0.0, {-inf}},
           {"1 / (x * abs(x))", 0, {inf, -inf}},
           {"exp(exp(x))", 1e30, {inf}},
           {"1 / (x - 1)", 1, {inf, -inf}},
           {"x / (1 - 1)", 1, {inf, -inf}},
           {"exp(1 / (x - 1))", 1, {inf, 0}},
           {"copysign(1, 2 * x)", nan, {1, -1}}}) {
    std::vector<std::string> expected;
    for (const double value : values) expected.push_back(hex_text(value));
    EXPECT_THAT(values_of(Formula(text), question_of(x)), UnorderedElementsAreArray(expected))
        << text << " at " << x;
  }
}

TEST(FormulaEdges, OnlyWhatIsIndeterminateHasNoValue) {
  for (const auto& [text, x] : std::vector<std::pair<std::string, double>>{{"x * exp(x)", -inf},
                                                                           {"x - x", inf},
                                                                           {"x / (1 + exp(-x))", -inf},
                                                                           {"exp(x) / exp(x)", inf},
                                                                           {"sin(x) / x", 0},
                                                                           {"1 / (x - 1) + 1 / log(x)", 1}}) {
    EXPECT_THAT(values_of(Formula(text), question_of(x)), ElementsAre("indeterminate")) << text;
  }
}

TEST(FormulaEdges, EveryFunctionHasThoseOfItsReference) {
  const std::vector<double> edges{0, -0.0, 0.5, -0.5, 1, -1, 2, -2, 3, -3, inf, -inf, not_a_number};
  // These are arithmetic, so they are indeterminate where their references give NaN.
  const std::vector<std::string> arithmetic{
      "add", "sub", "mul", "div", "fma", "add_product", "sum_times_first"};
  for (const std::string& name : references::function_names()) {
    const references::Function& function = references::function_named(name);
    const Formula formula(name +
                          std::array{"(x)", "(x, y)", "(x, y, z)", "(x, y, z, 0)"}.at(function.arity - 1));
    for (int i = 0; i < std::pow(edges.size(), std::min(function.arity, 3)); ++i) {
      const std::size_t n = edges.size();
      const references::Question question = question_of(edges[i % n], edges[i / n % n], edges[i / n / n]);
      const double last = question.arguments.at(function.arity - 1);
      if (function.integer_last && !(is_finite(last) && last == std::floor(last))) continue;
      const Exact truth = function.evaluate(question).value();
      const std::vector<std::string> values = values_of(formula, question);
      if (is_nan(truth.head) && std::ranges::count(arithmetic, name) != 0 && values[0] == "indeterminate")
        continue;
      ASSERT_THAT(values, ElementsAre(text_of(truth))) << name << testing::PrintToString(question.arguments);
    }
  }
}

Verdict verdict_on(const std::string& text, float x, float got, bool allow_ftz = false) {
  budgets::Budget budget;
  budget.entries.emplace_back().limit.max_ulp = 1;
  budget.entries.back().limit.allow_ftz = allow_ftz;
  return harness::certify(harness::case_of({"x", text, "f32"}), budget,
                          std::vector<Point>{{bit_cast<std::uint32_t>(x)}},
                          std::vector<Bits>{bit_cast<std::uint32_t>(got)})[0]
      .judgement.verdict;
}

TEST(FormulaEdges, AComputedZeroMayHaveEitherSignAndIsJudged) {
  for (const float sign : {1.0F, -1.0F}) {
    EXPECT_EQ(verdict_on("x - 1", 1, sign * 0), Verdict::within);
    EXPECT_EQ(verdict_on("1 / (x - 1)", 1, sign * INFINITY), Verdict::within);
    EXPECT_EQ(verdict_on("atan2(2 * x, -1)", 0, sign * 3.14159265F), Verdict::within);
  }
  EXPECT_EQ(verdict_on("1 / (x - 1)", 1, 7), Verdict::fail);
  EXPECT_EQ(verdict_on("1 / (x - 1)", 1, NAN), Verdict::fail);
  EXPECT_EQ(verdict_on("atan2(2 * x, -1)", 0, 0), Verdict::fail);
  EXPECT_EQ(verdict_on("1 / x", 0, -INFINITY), Verdict::fail);
}

TEST(FormulaEdges, FlushingExplainsOnlyWhatTheFormulaGivesAtZero) {
  EXPECT_EQ(verdict_on("sin(x) / x", 1e-40F, 1, true), Verdict::within);
  EXPECT_EQ(verdict_on("sin(x) / x", 1e-40F, NAN, true), Verdict::flushed);
  EXPECT_EQ(verdict_on("sin(x) / x", 1e-40F, NAN), Verdict::fail);
  EXPECT_EQ(verdict_on("sin(x) / x", 1e-40F, 7, true), Verdict::fail);
  EXPECT_EQ(verdict_on("log(x)", 1e-40F, -INFINITY, true), Verdict::flushed);
  EXPECT_EQ(verdict_on("log(x)", 1e-40F, NAN, true), Verdict::fail);
}

TEST(FormulaEdges, TheUsualFormulasAreDecidedAtEverySize) {
  for (const char* text : tests::usual_formulas) {
    const Formula formula(text);
    for (const double x : {1e-320, 1e-40, 0.3, 700.0, 1e30, 1e308, -1e-320, -700.0, -1e30, -1e308})
      EXPECT_EQ(formula.at(question_of(x)).kind, Statement::value) << text << " at " << x;
  }
}

// The screen and the truth share the restatement, so its audit could not see a fault there. These are held to
// forms that need none.
TEST(FormulaEdges, ARestatedFormulaKeepsItsValueAndItsSide) {
  for (const auto& [text, plain] : std::vector<std::pair<std::string, std::string>>{
           {"(exp(x) - exp(-x)) / (exp(x) + exp(-x))", "tanh(x)"},
           {"expm1(2 * x) / (exp(2 * x) + 1)", "tanh(x)"},
           {"sinh(x / 3) / cosh(x / 3)", "tanh(x / 3)"},
           {"x * exp(x) / (1 + exp(x))", "silu(x)"},
           {"-log(1 / (1 + exp(x)))", "softplus(x)"},
           {"log(exp(x) + exp(2 * x)) - x", "softplus(x)"}}) {
    for (const double x : {3e4, -3e4, 1e30, -1e30}) {
      const Statement restated = Formula(text).at(question_of(x));
      const Exact truth = Formula(plain).at(question_of(x)).nearest;
      for (const Exact& end : {restated.lowest, restated.highest}) {
        for (const Rounding rounding : {Rounding::downward, Rounding::upward}) {
          EXPECT_EQ(round_to(format_of(Type::f64), end, rounding),
                    round_to(format_of(Type::f64), truth, rounding))
              << text << " at " << x;
        }
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate::edges_test
