// The screen for formulas against their reference.
#include <gtest/gtest.h>

#include <cmath>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "harness/inputs/ranges.hpp"
#include "harness/inputs/samples.hpp"
#include "harness/inputs/special_values.hpp"
#include "harness/runner.hpp"
#include "references/formula/formula.hpp"
#include "tests/check/random_formula.hpp"
#include "tests/check/usual_formulas.hpp"
#include "tests/support/decided.hpp"
#include "tests/support/plain_kernel.hpp"

namespace ulpgate::harness {
namespace {

const Backend& host_backend() {
  static const Backend backend(installed_backend("host"));
  return backend;
}

std::vector<Point> points_for(const Case& subject, int samples, std::uint64_t seed) {
  std::vector<Point> points =
      subject.signature.arity == 1 ? special_points(subject.signature) : std::vector<Point>{};
  Random random(seed, subject.id, Purpose::samples);
  for (int i = 0; i < samples; ++i)
    points.push_back(sample(subject, static_cast<Spread>(i % spread_count), random));
  return points;
}

TEST(FormulaScreen, EnclosesTheTruthOfEveryFunctionAndOfRandomFormulas) {
  std::vector<std::string> functions;
  for (const std::string& name : references::function_names()) {
    const int arity = references::function_named(name).arity;
    if (arity > 3) continue;
    const Case subject = case_of({"x",
                                  name + (arity == 1   ? "(x)"
                                          : arity == 2 ? "(x, y)"
                                                       : "(x, y, 3)"),
                                  arity == 1 ? "f32" : "bf16"});
    const std::optional<Screen> screen = find_screen(host_backend(), subject);
    if (!screen) continue;
    functions.push_back(name);
    EXPECT_NO_THROW(
        audit(host_backend(), *screen, subject, ask_reference(subject, points_for(subject, 1000, 0))))
        << name;
  }
  EXPECT_GE(functions.size(), 58);

  std::mt19937 random(2);
  const int rounds = tests::fuzz_rounds(300);
  int screened = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = tests::random_formula(functions, 3, random);
    const bool is_pair = references::function_or_formula(text).arity == 2;
    const Case subject = case_of({"x", text, is_pair ? "bf16" : "f32"});
    const std::optional<Screen> screen = find_screen(host_backend(), subject);
    if (!screen) continue;
    ++screened;
    ASSERT_NO_THROW(
        audit(host_backend(), *screen, subject, ask_reference(subject, points_for(subject, 40, round))))
        << text;
  }
  EXPECT_GT(screened, rounds * 3 / 4);
}

TEST(FormulaScreen, EnclosesTheTruthOfFormulasThatItRestates) {
  const auto expect_enclosed = [](const std::string& text, int samples, std::uint64_t seed) {
    const bool is_pair = references::function_or_formula(text).arity == 2;
    const Case subject = case_of({"x", text, is_pair ? "bf16" : "f32"});
    const Screen screen = find_screen(host_backend(), subject).value();
    EXPECT_NO_THROW(
        audit(host_backend(), screen, subject, ask_reference(subject, points_for(subject, samples, seed))))
        << text;
    return screen.program->restated_start != 0;
  };
  for (const char* text : tests::usual_formulas) expect_enclosed(text, 300, 0);

  std::mt19937 random(3);
  const int rounds = tests::fuzz_rounds(100);
  int restated = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = tests::random_formula(
        {"exp", "exp", "expm1", "sinh", "cosh", "erfc", "log", "log1p", "sqrt"}, 3, random);
    restated += expect_enclosed(text, 40, round) ? 1 : 0;
  }
  EXPECT_GT(restated, rounds / 3);
}

TEST(FormulaScreen, FailsItsAuditIfItIsForAnotherFormula) {
  const Case subject = case_of({"x", "sqrt(abs(x))", "f32"});
  const std::vector<JudgedOutput> truths = ask_reference(subject, points_for(subject, 100, 0));
  for (const char* other : {"sqrt(x)", "sqrt(abs(x)) * x / x", "sqrt(abs(x)) * (1 + 1e-13)"}) {
    EXPECT_THROW(audit(host_backend(), find_screen(host_backend(), case_of({"x", other, "f32"})).value(),
                       subject, truths),
                 FailedAudit);
  }
}

template <float (*function)(float)>
ulpgate_status each_float(const ulpgate_call* call, ulpgate_message* /*message*/) {
  for (std::int64_t i = 0; i < call->outputs->shape[0]; ++i)
    static_cast<float*>(call->outputs->data)[i] = function(static_cast<const float*>(call->inputs->data)[i]);
  return ULPGATE_OK;
}

float gelu_in_float(float x) { return x < -10 ? 0 : 0.5F * x * (1 + std::erf(x * 0.70710678F)); }
float flushing_log(float x) { return std::log(std::isnormal(x) ? x : x * 0); }

// Returns how many of the inputs went to the reference.
std::uint64_t expect_sweep_to_agree(const Case& subject, const Kernel& kernel, const std::string& limit,
                                    Stretch stretch) {
  SCOPED_TRACE(testing::Message() << subject.function->name << " under " << limit << " from 0x" << std::hex
                                  << stretch.begin);
  const budgets::Budget budget{budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", )" + limit + "}]}", "test")};
  std::vector<Point> points;
  for (Bits index = stretch.begin; index < stretch.end; ++index)
    points.push_back(point_at(subject.signature, index));
  std::erase_if(points, [&](const Point& point) { return !subject.admits(point); });
  const reports::CaseResult direct = judge_directly(host_backend(), kernel, subject, budget, points);
  const reports::CaseResult swept =
      Sweeper(host_backend())
          .sweep(subject, kernel, find_screen(host_backend(), subject).value(), budget, {}, stretch);
  const auto counted = [](const reports::CaseResult& result) {
    const reports::Figures& all = result.figures;
    return std::tuple(name_of(tests::decided(result).status), result.digest, result.left_out, all.inputs,
                      all.undecided, all.misrounded, all.failed, all.flushed, all.max_steps, all.mismatches,
                      result.exhaustive);
  };
  EXPECT_EQ(counted(swept), counted(direct));
  EXPECT_NEAR(swept.figures.max_ulp, direct.figures.max_ulp, direct.figures.max_ulp * 1e-6 + 0x1p-8);
  return swept.certified;
}

Stretch stretch_around(const Case& subject, const Point& point) {
  const Bits index = index_of(subject.signature, point);
  return {std::max<Bits>(index, 150) - 150, std::min(index + 150, Stretch{}.end)};
}

// Among these inputs are the ties of x / 2, errors a hair from a limit, and exponentials far outside f64.
TEST(FormulaScreen, DecidesActivationFunctionsAsTheReferenceDoes) {
  const ulpgate_kernel entry{"", each_float<gelu_in_float>};
  for (const char* truth :
       {"x * erfc(-x / sqrt(2)) / 2", "0.5*x*(1 + tanh(sqrt(2/pi) * (x + 0.044715*x^3)))",
        "x / (1 + exp(-x))", "x * tanh(log(1 + exp(x)))", "x > 0 ? x : exp(x) - 1",
        "x * min(max(x + 3, 0), 6) / 6", "isnan(x) || x == inf ? x : x == -inf || x < -20 ? -0 : gelu(x)"}) {
    const Case subject = case_of({"x", truth, "f32"});
    for (const float x :
         {0.0F, -1e-40F, 1e-20F, -1e-5F, 1.0F, -3.0F, 9.0F, -14.5F, 500.0F, -1e30F, 1e38F, -INFINITY, NAN}) {
      const Stretch stretch = stretch_around(subject, {bit_cast<std::uint32_t>(x)});
      EXPECT_LT(expect_sweep_to_agree(subject, plain_kernel(entry), R"("max_ulp": 1)", stretch), 20)
          << truth << " at " << x;
    }
  }
}

// The host's screen runs a formula once for each block of 2,048 inputs, where that is tight enough.
constexpr std::uint32_t block_length = 2048;

// Between them they take every kind of step at a power of x other than 0.
constexpr std::array formulas_for_blocks{"x * erfc(-x / sqrt(2)) / 2",
                                         "x / 3",
                                         "1.1 * x",
                                         "-3 * x^2",
                                         "x^3 + x",
                                         "1 / x - 1 / x^2",
                                         "x / sqrt(1 + x^2)",
                                         "abs(x) < 1e-20 ? -x : x - x",
                                         "copysign(x^2, -x)",
                                         "sin(x) * atan(3 * x) / asinh(x)",
                                         "tanh(x) + 0 * x",
                                         "atanh(x) + asin(x) + sinh(x)",
                                         "log1p(x) / 2 + expm1(x / 2)",
                                         "log1p(-x^2)",
                                         "x * log(2 + x)",
                                         "floor(x / 4) - x / 4",
                                         "min(max(rint(x / 0.25), -128), 127) / 4",
                                         "to_e4m3(x / 0.3) * 0.3",
                                         "x * inf",
                                         "x > 0 ? -0 : nan"};

std::vector<std::string> formulas_with_random_ones(int count, std::mt19937& random) {
  std::vector<std::string> texts(formulas_for_blocks.begin(), formulas_for_blocks.end());
  texts.insert(texts.end(), tests::usual_formulas.begin(), tests::usual_formulas.end());
  while (count > 0) {
    const std::string text = tests::random_formula(
        {"exp", "expm1", "log1p", "sin", "tanh", "atan", "erf", "sqrt", "floor", "fabs", "fmax"}, 3, random);
    if (references::function_or_formula(text).arity != 1) continue;
    texts.push_back(text);
    --count;
  }
  return texts;
}

TEST(FormulaScreen, EnclosesTheTruthAtBothEndsOfABlockInEveryBinade) {
  std::mt19937 random(4);
  for (const std::string& text : formulas_with_random_ones(tests::fuzz_rounds(30), random)) {
    const Case subject = case_of({"x", text, "f32"});
    const std::optional<Screen> screen = find_screen(host_backend(), subject);
    if (!screen) continue;
    std::vector<Point> points;
    for (Bits cell = 0; cell < 512; ++cell) {
      const Bits block = ((cell << 23) + random() % (1 << 23)) / block_length * block_length;
      points.push_back({block + random() % 2 * (block_length - 1)});
    }
    EXPECT_NO_THROW(audit(host_backend(), *screen, subject, ask_reference(subject, points))) << text;
  }
}

// Gives the correctly rounded truth, but at the input `spoilt` an encoding two away from that.
Kernel right_but_at(const Case& subject, Bits spoilt) {
  return Kernel([&subject, spoilt](const KernelCall& call) {
    for (std::int64_t i = 0; i < call.outputs[0].shape[0]; ++i) {
      const Bits input = static_cast<const std::uint32_t*>(call.inputs[0].data)[i];
      const Bits right = round_to(format_of(Type::f32), subject.truth_at({input}).value_or(Exact{}));
      static_cast<std::uint32_t*>(call.outputs[0].data)[i] = input == spoilt ? right ^ 2 : right;
    }
  });
}

TEST(FormulaScreen, FindsOneWrongOutputAmongWholeBatches) {
  std::mt19937 random(5);
  for (const std::string& text : formulas_with_random_ones(tests::fuzz_rounds(10), random)) {
    const Case subject = case_of({"x", text, "f32"});
    if (!find_screen(host_backend(), subject)) continue;
    for (const float size : {1e-25F, 0.3F, 1e15F}) {
      // Of its three batches, the second reaches from one block into the next.
      const float x = random() % 2 == 0 ? size : -size;
      const Bits begin = bit_cast<std::uint32_t>(x) / block_length * block_length - 192;
      if (!subject.truth_at({begin})) continue;  // The screen can bound more than the reference can.
      const Kernel kernel = right_but_at(subject, begin + random() % 384);
      expect_sweep_to_agree(subject, kernel, R"("max_ulp": 0.75)", {begin, begin + 384});
    }
  }
}

float zero(float /*x*/) { return 0; }

// The outputs are all the same, and the error rises or falls from one input to the next.
TEST(FormulaScreen, NamesTheWorstInputAmongEqualOutputs) {
  const ulpgate_kernel entry{"", each_float<zero>};
  const budgets::Budget budget{budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", "max_ulp": 0.5}]})", "test")};
  const Bits begin = bit_cast<std::uint32_t>(0x1.ep-40F);
  for (const auto& [truth, worst] : {std::pair("x * 2^-115", begin + 255), std::pair("2^-195 / x", begin)}) {
    const Case subject = case_of({"x", truth, "f32"});
    const reports::CaseResult swept =
        Sweeper(host_backend())
            .sweep(subject, plain_kernel(entry), find_screen(host_backend(), subject).value(), budget, {},
                   {begin, begin + 256});
    const double error =
        std::ldexp(subject.truth_at({worst})->head, subject.truth_at({worst})->exponent + 149);
    EXPECT_NEAR(swept.figures.max_ulp, error, error * 1e-9) << truth;
    EXPECT_EQ(swept.figures.misrounded, 0) << truth;
  }
}

float identity(float x) { return x; }

// The first and the last output of a batch stand for the others only if they have the same verdict.
TEST(FormulaScreen, FindsWhereOutputsInProportionStopBeingRight) {
  const ulpgate_kernel entry{"", each_float<identity>};
  // From x = 1.6 on, the first two round to a neighbour of x, and the third is over a quarter ulp away.
  for (const char* truth : {"x * (1 + 2^-24 / 1.6)", "x * (1 - 2^-24 / 1.6)", "x * (1 + 2^-25 / 1.6)"}) {
    const Case subject = case_of({"x", truth, "f32"});
    for (const float x : {1.6F, -1.6F * 0x1p-70F, 0x1p40F, 0x1p-126F}) {
      const Bits begin = bit_cast<std::uint32_t>(x) - 200;
      for (const char* limit : {R"("max_ulp": 0.25)", R"("max_ulp": 0.5)", R"("max_ulp": 2)"}) {
        expect_sweep_to_agree(subject, plain_kernel(entry), limit, {begin, begin + 512});
        expect_sweep_to_agree(subject, plain_kernel(entry), limit, {begin + 72, begin + 584});
      }
    }
  }
}

float tanh_a_step_short(float x) { return std::nextafter(std::tanh(x), 0.0F); }

// Each input that the screen leaves undecided over a wide range would make a sweep fail.
TEST(FormulaScreen, DecidesThroughIntermediatesThatOverflowOrUnderflow) {
  const ulpgate_kernel entry{"", each_float<tanh_a_step_short>};
  for (const char* truth : tests::usual_formulas) {
    const Case subject = case_of({"x", truth, "f32"});
    for (const float size : {1e-42F, 1e-30F, 1e-4F, 0.06F, 30.0F, 350.0F, 1e4F, 1e20F, 3e38F, NAN}) {
      for (const float x : {size, -size}) {
        const Stretch stretch = stretch_around(subject, {bit_cast<std::uint32_t>(x)});
        EXPECT_LT(expect_sweep_to_agree(subject, plain_kernel(entry), R"("max_ulp": 2.25)", stretch), 20)
            << truth << " at " << x;
      }
    }
  }
}

template <int steps>
float steps_from_one(float /*x*/) {
  return bit_cast<float>(bit_cast<std::int32_t>(1.0F) + steps);
}

// Near 0 the screen cannot tell on which side of 1 these lie, and an ulp under 1 is half of one over it.
TEST(FormulaScreen, DecidesBesideAPowerOfTwoWhereBothSidesAgree) {
  const ulpgate_kernel under{"", each_float<steps_from_one<-1>>};
  const ulpgate_kernel over{"", each_float<steps_from_one<1>>};
  for (const char* truth : {"sin(pi * x) / (pi * x)", "pi * x / sin(pi * x)"}) {
    const Case subject = case_of({"x", truth, "f32"});
    const Stretch stretch = stretch_around(subject, {bit_cast<std::uint32_t>(1e-30F)});
    for (const ulpgate_kernel* entry : {&under, &over}) {
      for (const char* limit : {R"("max_ulp": 2.5)", R"("max_ulp": 0.25)"})
        EXPECT_LT(expect_sweep_to_agree(subject, plain_kernel(*entry), limit, stretch), 20);
    }
    EXPECT_EQ(expect_sweep_to_agree(subject, plain_kernel(under), R"("max_ulp": 0.75)", stretch), 300);
    EXPECT_EQ(expect_sweep_to_agree(subject, plain_kernel(over), R"("max_ulp": 1.5)", stretch), 300);
  }
}

float times_eleven_tenths(float x) { return x * 1.1F; }

TEST(FormulaScreen, RecognisesTheTiesOfADecimalFactor) {
  const ulpgate_kernel entry{"", each_float<times_eleven_tenths>};
  const Case subject = case_of({"x", "1.1 * x", "f32"});
  const Stretch stretch = stretch_around(subject, {bit_cast<std::uint32_t>(1.5F)});
  EXPECT_LT(expect_sweep_to_agree(subject, plain_kernel(entry), R"("max_ulp": 1)", stretch), 10);
}

TEST(FormulaScreen, DecidesPairsThatOverflowOrAreNotFinite) {
  for (const char* truth : {"log(exp(x) + exp(y))", "exp(x) / (exp(x) + exp(y))", "max(x, y)", "hypot(x, y)",
                            "pow(x, y)", "atan2(x, y)"}) {
    const Case subject = case_of({"x", truth, "f16"});
    for (const Bits index : {0x70107100U, 0xf010f100U, 0x7010f100U, 0x7e004000U, 0x40007e00U}) {
      const Kernel& kernel = *host_backend().find("elementwise/libm/add/f16");
      EXPECT_LT(expect_sweep_to_agree(subject, kernel, R"("max_ulp": 2.25)", {index - 20, index + 20}), 20)
          << truth << " at " << std::hex << index;
    }
  }
}

float step_function(float x) { return x > 0 ? 1 : 0; }

// Far out, its two terms are too small for the screen to tell which is the larger.
TEST(FormulaScreen, NeedsNoSideWhereBothMeetTheLimit) {
  const ulpgate_kernel entry{"", each_float<step_function>};
  const Case subject = case_of({"x", "normcdf(x) + x * exp(-x^2 / 2) / sqrt(2 * pi)", "f32"});
  for (const float x : {1e5F, -1e5F}) {
    const Stretch stretch = stretch_around(subject, {bit_cast<std::uint32_t>(x)});
    EXPECT_LT(expect_sweep_to_agree(subject, plain_kernel(entry), R"("max_ulp": 0.5)", stretch), 100);
    EXPECT_EQ(expect_sweep_to_agree(subject, plain_kernel(entry), R"("max_ulp": 0)", stretch), 300);
  }
}

TEST(FormulaScreen, LeavesOutAndFlushesAsTheReferenceDoes) {
  const ulpgate_kernel entry{"", each_float<flushing_log>};
  for (const char* truth : {"log(x)", "x == 0 ? -inf : x < 0 ? nan : log(x)", "cosh", "sin(x) / x",
                            "1 / floor(x)", "copysign(1, 2 * x)", "1 / floor(x) + 1 / trunc(x)"}) {
    const Case subject = case_of({"x", truth, "f32"});
    for (const char* limit :
         {R"("max_ulp": 0.4)", R"("max_steps": 1, "allow_ftz": true)", R"("max_rel": 1e-8)"}) {
      for (const float x : {0.0F, -0.0F, 0x1p-126F, 1.0F, -1.0F, INFINITY})
        expect_sweep_to_agree(subject, plain_kernel(entry), limit,
                              stretch_around(subject, {bit_cast<std::uint32_t>(x)}));
    }
  }
}

TEST(FormulaScreen, SweepsPairsOtherResultTypesAndRanges) {
  for (const auto& [check, kernel] :
       std::vector<std::pair<Check, std::string>>{{{"x", "x / y", "f16"}, "div/f16"},
                                                  {{"x", "x / y", "f16", "", "y=-0.99:1.01"}, "div/f16"},
                                                  {{"x", "hypot", "f16"}, "mul/f16"},
                                                  {{"x", "x * sigmoid(x + 20)", "f32", "f16"}, "to_f16/f32"},
                                                  {{"x", "expm1", "f32", "f16"}, "to_f16/f32"}}) {
    const Case subject = case_of(check);
    for (const Bits index : {0x00000000U, 0x3c003c00U, 0x4200bc00U, 0x3c007c00U, 0x80010000U, 0x7f800000U}) {
      expect_sweep_to_agree(subject, *host_backend().find("elementwise/libm/" + kernel), R"("max_ulp": 0.5)",
                            stretch_around(subject, point_at(subject.signature, index)));
    }
  }
}

TEST(Ranges, HoldExactlyTheInputsThatTheyAdmit) {
  for (const char* range :
       {"finite", "-1:1", "0:0", "-0:1e-7", "0.1:0.2", "-inf:-65504", "-3:-1e-30", "-inf:inf", "1e9:inf"}) {
    const Case subject = case_of({"x", "x", "f16", "", range});
    std::vector<Point> admitted;
    for (Bits bits = 0; bits < 1 << 16; ++bits) {
      if (subject.admits({bits})) admitted.push_back({bits});
    }
    std::vector<Point> listed = all_inputs(subject);
    std::ranges::sort(listed);
    EXPECT_EQ(listed, admitted) << range;
    EXPECT_EQ(count_of_inputs(subject), admitted.size()) << range;

    const Case wide = case_of({"x", "x + y", "f64", "", range});
    std::vector<Point> points = points_for(wide, 200, 0);
    confine(wide, points, 0);
    EXPECT_TRUE(std::ranges::all_of(points, [&](const Point& point) { return wide.admits(point); })) << range;
  }
}

}  // namespace
}  // namespace ulpgate::harness
