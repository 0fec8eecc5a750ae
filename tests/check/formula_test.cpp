// The formula language, and its truth against the references, which share no code with it.
#include "references/formula/formula.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "harness/compare/result_builder.hpp"
#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"
#include "references/formula/parser.hpp"
#include "references/values.hpp"
#include "tests/support/decided.hpp"
#include "text/matching.hpp"

namespace ulpgate {
namespace {

using references::Formula;
using references::Statement;
using testing::HasSubstr;

Statement statement_at(const std::string& text, double x, double y = 0, double z = 0) {
  return Formula(text).at({{x, y, z}, format_of(Type::f32), Rounding::nearest});
}

double value_at(const std::string& text, double x = 0, Rounding rounding = Rounding::nearest) {
  const Statement statement = statement_at(text, x);
  EXPECT_EQ(statement.kind, Statement::value) << text << " at " << x;
  const Format format = format_of(Type::f64);
  EXPECT_EQ(round_to(format, statement.lowest, rounding), round_to(format, statement.highest, rounding))
      << text;
  return decode(format, round_to(format, statement.nearest, rounding));
}

std::string complaint_about(const std::string& text) {
  try {
    references::function_or_formula(text);
  } catch (const BadInput& error) {
    return error.what();
  }
  return "";
}

TEST(Formula, FollowsThePrecedenceOfCAndOfMathematics) {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, double>>{{"1 + 2 * 3 - 4 / 8", 6.5},
                                                   {"8 / 4 / 2 - 1 - 1", -1},
                                                   {"-x^2", -9},
                                                   {"2^3^2", 512},
                                                   {"2**-x", 0.125},
                                                   {"x^-2 * 9", 1},
                                                   {"0x1.8p1 + .5 + 1e1 + 25E-2", 13.75},
                                                   {"x < 2 ? 1 : x <= 3 ? 2 : 3", 2},
                                                   {"x > 5 || x >= 3 && !(x != 3)", 1},
                                                   {"x * (x > 0) + (x == 4)", 3},
                                                   {"x < 0 && 1 / 0", 0},
                                                   {"pi", 0x1.921fb54442d18p+1},
                                                   {"e", 0x1.5bf0a8b145769p+1},
                                                   {"to_f32(0.1)", 0.1F}}) {
    EXPECT_EQ(value_at(text, 3), value) << text;
  }
  EXPECT_EQ(references::function_or_formula("z + 1").arity, 3);
  EXPECT_EQ(references::function_or_formula("exp").formula, nullptr);
  EXPECT_EQ(references::function_or_formula("gelu").name, "gelu(x)");
}

TEST(Formula, AnErrorNamesItsColumn) {
  for (const auto& [text, column, words] : std::vector<std::tuple<std::string, int, std::string>>{
           {"", 1, "expected a number"},
           {"x + ", 5, "x + <HERE>"},
           {"2x", 2, "an operator"},
           {"(x + 1", 7, "')'"},
           {"x)", 2, "closes nothing"},
           {"x * erfcc(x)", 5, "erfc"},
           {"x + w", 5, "'w'"},
           {"1 + pow(x)", 5, "2 arguments, not 1"},
           {"x ? 1", 6, "':'"},
           {"0 < x < 1", 7, "&&"},
           {"x * 0.5f", 8, "to_f32"},
           {"1e", 3, "exponent"},
           {"1e99999999999999999999", 1, "2000"},
           {"_exp(x)", 1, "unknown function"},
           {"x+none", 3, "unknown name"},
           {"x \xe2\x88\x92 1", 3, "operator"},
           {std::string(51, '(') + "x", 51, "50 deep"},
           {std::string(51, '-') + "x", 51, "50 deep"},
           {"x" + std::string(2000, ' '), 2001, "2000 characters"}}) {
    EXPECT_THAT(complaint_about(text),
                AllOf(HasSubstr("column " + std::to_string(column) + " "), HasSubstr(words)));
  }
  EXPECT_EQ(complaint_about(std::string(50, '(') + "x" + std::string(50, ')')), "");
  EXPECT_THAT(complaint_about("gleu"), AllOf(HasSubstr("unknown function"), HasSubstr("gelu")));
}

TEST(Formula, CancellationDoesNoHarm) {
  EXPECT_EQ(value_at("(1 - cos(x)) / x^2", 1e-300), 0.5);
  EXPECT_EQ(value_at("(x - sin(x)) / x^3", 1e-30), 1.0 / 6);
  EXPECT_EQ(value_at("(sqrt(x^2 + 1) - x) * x", 1e300), 0.5);
  for (const double x : {-30.0, -0.3, 1e-200, 4.0}) {
    EXPECT_EQ(value_at("0.5 * x * (1 + erf(x / sqrt(2)))", x), value_at("gelu(x)", x));
    EXPECT_EQ(value_at("0.5*x*(1 + tanh(sqrt(2/pi) * (x + 0.044715*x^3)))", x), value_at("gelu_tanh(x)", x));
    EXPECT_EQ(value_at("x * exp(x) / (exp(x) + 1)", x), value_at("silu(x)", x));
    EXPECT_EQ(value_at("log(2 + 2 * exp(x)) - log(2)", x), value_at("log(1 + exp(x))", x));
  }
}

TEST(Formula, KnowsOnWhichSideOfAShortNumberItLies) {
  for (const char* text : {"gelu(x)", "gelu_tanh(x)", "silu(x)", "x * tanh(softplus(x))"}) {
    for (const double x : {100.0, 1e30, 1e300}) {
      EXPECT_EQ(value_at(text, x, Rounding::downward), std::nextafter(x, 0)) << text;
      EXPECT_EQ(value_at(text, -x * 10, Rounding::downward), -0x1p-1074) << text;
    }
  }
  EXPECT_EQ(value_at("sin(x)", 1e-300, Rounding::downward), std::nextafter(1e-300, 0));
  for (const Rounding rounding : {Rounding::downward, Rounding::upward})
    EXPECT_EQ(value_at("x * 0.1 + x / 3 * 3", 10, rounding), 11);
}

TEST(Formula, StatesTheSignOfAZeroOnlyWhereItIsWritten) {
  const std::string whole = "x == -inf ? -0 : x == inf || isnan(x) ? x : x == 0 ? copysign(0, x) : gelu(x)";
  EXPECT_EQ(value_at(whole, inf), inf);
  EXPECT_TRUE(is_nan(value_at(whole, not_a_number)));
  for (const double x : {-inf, -0.0, 0.0}) {
    EXPECT_TRUE(statement_at(whole, x).states_sign);
    EXPECT_EQ(is_negative(value_at(whole, x)), is_negative(x));
  }
  EXPECT_FALSE(statement_at("x > 0 ? x : 0", -1).states_sign);
  EXPECT_EQ(statement_at("floor(exp(log(x)))", 3).kind, Statement::undecided);
}

TEST(Formula, GuessesNoSignForAZero) {
  EXPECT_EQ(value_at("copysign(1, -x)", 0.0), -1);
  EXPECT_EQ(value_at("copysign(1, -x)", -0.0), 1);
  EXPECT_EQ(value_at("copysign(1, abs(x))", -0.0), 1);
  EXPECT_EQ(value_at("atan2(0, x)", -1), value_at("pi"));
  EXPECT_EQ(value_at("copysign(1, 2 * x)", -3), -1);
  for (const char* text : {"copysign(1, 2 * x)", "copysign(0, 2 * x)", "atan2(2 * x, -1)"})
    EXPECT_EQ(statement_at(text, -0.0).kind, Statement::several_values) << text;
}

reports::CaseResult judged_by(const std::string& text, double max_ulp,
                              const std::vector<std::pair<float, float>>& rows) {
  harness::Case subject{"a/b/c/f32", &references::function_or_formula(text)};
  subject.signature = subject.function->signature(Type::f32);
  budgets::Budget budget;
  budget.entries.emplace_back().limit.max_ulp = max_ulp;
  harness::ResultBuilder builder(subject, budget);
  for (const auto& [x, got] : rows) {
    builder.add(harness::certify(subject, budget, std::vector<Point>{{bit_cast<std::uint32_t>(x)}},
                                 std::vector<Bits>{bit_cast<std::uint32_t>(got)})[0]);
  }
  return tests::decided(builder.conclude());
}

TEST(Formula, WhatIsLeftOutIsCountedAndNeverPasses) {
  const reports::CaseResult result =
      judged_by("gelu(x) / x", 1, {{INFINITY, 7}, {NAN, NAN}, {0, 7}, {-99, -0.0F}, {99, 1}});
  EXPECT_EQ(result.status, reports::Status::pass);
  EXPECT_EQ(result.figures.inputs, 3);
  EXPECT_EQ(result.left_out, (decltype(result.left_out){{"indeterminate", 2}}));
  EXPECT_EQ(judged_by("x / x", 1, {{0, NAN}}).status, reports::Status::error);
  EXPECT_EQ(judged_by("x < 0 ? -0 : x", 1, {{-1, 0}}).figures.mismatches.count("zero_sign"), 1);
}

TEST(Formula, AValueThatMayBeExactIsJudgedOnlyIfEitherSideAgrees) {
  const std::vector<std::pair<float, float>> one_step_off{{3, std::nextafter(3.0F, 4.0F)}};
  EXPECT_EQ(judged_by("exp(log(x))", 1.5, one_step_off).status, reports::Status::pass);
  EXPECT_EQ(judged_by("exp(log(x))", 0.5, one_step_off).status, reports::Status::fail);
  EXPECT_EQ(judged_by("exp(log(x))", 1, one_step_off).figures.undecided, 1);
}

TEST(Formula, AValueThatMayBeATieIsJudgedToo) {
  const std::string tie = "exp(log(x + 1))";
  EXPECT_EQ(judged_by(tie, 1, {{0x1p24F, 7}}).status, reports::Status::fail);
  EXPECT_EQ(judged_by(tie, 1, {{0x1p24F, 0x1p24F}}).status, reports::Status::pass);
  EXPECT_EQ(judged_by(tie, 0.5, {{0x1p24F, 0x1p24F}}).figures.undecided, 1);
}

// "f(x, y)", with each argument put through `wrap`, in which # stands for it.
std::string call_of(const references::Function& function, const std::string& wrap) {
  std::string text = std::string(function.name) + "(";
  for (int i = 0; i < function.arity; ++i) {
    for (const char c : wrap) text += c == '#' ? "xyz"[i] : c;
    text += i + 1 == function.arity ? ")" : ", ";
  }
  return text;
}

bool is_near(const Exact& one, const Exact& other) {
  const double scale = scaled(1, other.exponent - one.exponent);
  return magnitude((one.head - other.head * scale) + (one.tail - other.tail * scale)) < 0x1p-95;
}

TEST(Formula, EveryFunctionAgreesWithItsReference) {
  for (const std::string& name : references::function_names()) {
    const references::Function& function = references::function_named(name);
    // A formula has only three arguments.
    if (function.result || function.arity > 3) continue;
    harness::Case subject{name, &function, function.signature(Type::f32)};
    harness::Random random(0, name, harness::Purpose::samples);
    std::vector<Point> points =
        function.arity == 1 ? harness::special_points(subject.signature) : std::vector<Point>{};
    for (int i = 0; i < 200; ++i)
      points.push_back(sample(subject, static_cast<harness::Spread>(i % 4), random));
    // Orders are whole numbers.
    for (int i = 0; name == "polygamma" && i < 200; ++i) points[i][0] = round_to(format_of(Type::f32), i % 5);
    const Formula plain(call_of(function, "#"));
    // Such arguments are no doubles, so no reference can stand in for Arb.
    const Formula inexact(call_of(function, "# * (1 + sin(1e-200))"));
    int compared = 0;
    int compared_inexactly = 0;
    for (const Point& point : points) {
      const references::Question question =
          references::question_at(subject.signature, point, Rounding::nearest);
      const std::optional<Exact> truth = subject.truth_at(point);
      if (!truth || !std::ranges::all_of(question.arguments, is_finite) || std::abs(truth->exponent) > 1100)
        continue;
      const Statement statement = plain.at(question);
      const auto where = [&] { return name + " at " + testing::PrintToString(question.arguments); };
      if (!is_finite(truth->head)) continue;  // edges_test.cpp compares those
      ASSERT_EQ(statement.kind, Statement::value) << where();
      ASSERT_TRUE(is_near(*truth, statement.nearest)) << where() << ": " << decimal_text(statement.nearest);
      if (++compared % 4 != 0 || truth->tail == 0) continue;
      const Statement other = inexact.at(question);
      // The change may take an argument out of the function's domain.
      if (other.kind != Statement::value || is_nan(other.nearest.head)) continue;
      ASSERT_TRUE(is_near(*truth, other.nearest)) << where() << ": " << decimal_text(other.nearest);
      ++compared_inexactly;
    }
    EXPECT_GT(compared, 3) << name;
    const bool of_several = name == "zeta" || name == "igamma" || name == "igammac";
    EXPECT_TRUE(!of_several || compared_inexactly > 0) << name;
  }
}

}  // namespace
}  // namespace ulpgate
