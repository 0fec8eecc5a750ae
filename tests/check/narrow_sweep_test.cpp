// Sweeps whose results are of a narrow type, against the reference on the same inputs.
#include <gtest/gtest.h>

#include <cstring>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/runner.hpp"
#include "numbers/names.hpp"
#include "references/formula/formula.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::harness::narrow_sweep_test {
namespace {

constexpr std::array narrow_types{Type::e4m3, Type::e5m2, Type::e4m3fnuz, Type::e5m2fnuz,
                                  Type::e2m3, Type::e3m2, Type::e2m1,     Type::e8m0};

const Backend& host() {
  static const Backend backend(installed_backend("host"));
  return backend;
}

using Spoil = std::function<Bits(Bits input, Bits right)>;

// Gives the correctly rounded truth, as `spoil` leaves it.
Kernel kernel_for(const Case& subject, const Spoil& spoil) {
  return Kernel([&subject, spoil](const KernelCall& call) {
    const Type result = subject.signature.result;
    for (std::int64_t i = 0; i < call.outputs[0].shape[0]; ++i) {
      const Bits input = static_cast<const std::uint32_t*>(call.inputs[0].data)[i];
      const Exact truth = subject.truth_at({input}).value_or(Exact{});
      const Bits got = spoil(input, round_to(format_of(result), truth, subject.rounding));
      std::memcpy(static_cast<char*>(call.outputs[0].data) + i * size_of(result), &got, size_of(result));
    }
  });
}

// Of whole batches, so that the fast path takes them.
reports::CaseResult expect_sweep_to_agree(const Case& subject, const Spoil& spoil, const std::string& limit,
                                          double around) {
  SCOPED_TRACE(testing::Message() << subject.id << ", " << subject.function->name << ", " << limit << ", at "
                                  << around);
  const budgets::Budget budget{budgets::parse_file(
      R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", )" + limit + "}]}", "test")};
  const Bits middle = round_to(format_of(Type::f32), around) / 128 * 128;
  const Stretch stretch{std::max<Bits>(middle, 128) - 128, middle + 128};
  std::vector<Point> points;
  for (Bits index = stretch.begin; index < stretch.end; ++index) points.push_back({index});
  const Kernel kernel = kernel_for(subject, spoil);
  const reports::CaseResult direct = judge_directly(host(), kernel, subject, budget, points);
  reports::CaseResult swept =
      Sweeper(host()).sweep(subject, kernel, find_screen(host(), subject).value(), budget, {}, stretch);
  const auto counted = [](const reports::CaseResult& result) {
    const reports::Figures& all = result.figures;
    return std::tuple(result.digest, all.inputs, all.undecided, all.misrounded, all.failed, all.max_steps,
                      all.mismatches);
  };
  EXPECT_EQ(counted(swept), counted(direct));
  EXPECT_NEAR(swept.figures.max_ulp, direct.figures.max_ulp, direct.figures.max_ulp * 1e-6 + 0x1p-8);
  return swept;
}

// Zero, ties at the bottom and in the middle, the ends of the range, and far outside it.
std::vector<double> hard_places(Type type) {
  const Format format = format_of(type);
  const double least = decode(format, format.has_sign() ? 1 : 0);
  const double largest = decode(format, format.max_finite());
  const double beyond = power_of_two(format.emax() + 1 - format.precision);
  return {
      0,       -0.0,         least / 2, -least / 2,           1.5 * least,           1,   1.25, 1.0625, -1.5,
      largest, -largest * 2, 1e30,      largest + beyond / 2, -largest - beyond / 2, inf, -inf};
}

Bits as_it_is(Bits /*input*/, Bits right) { return right; }

TEST(NarrowSweep, ARightConversionOrQuantiserPassesAndOneWrongOutputIsFound) {
  for (const Type type : narrow_types) {
    const std::string name(name_of(type));
    for (const std::string& truth : {"to_" + name, std::string("x"), "to_" + name + "(x * 1)"}) {
      const Case subject = case_of({"x", truth, "f32", name});
      const Spoil one_wrong = [&](Bits input, Bits right) { return input % 128 == 77 ? right ^ 1 : right; };
      for (const double place : hard_places(type)) {
        EXPECT_EQ(expect_sweep_to_agree(subject, as_it_is, R"("max_ulp": 0.5)", place).figures.failed, 0);
        const reports::CaseResult spoiled =
            expect_sweep_to_agree(subject, one_wrong, R"("max_steps": 0)", place);
        EXPECT_TRUE(spoiled.figures.failed > 0 || !is_finite(place)) << truth << " at " << place;
      }
    }
  }
}

TEST(NarrowSweep, AnyByteIsJudgedAsTheReferenceJudgesIt) {
  const Spoil any_byte = [](Bits input, Bits /*right*/) { return input % 256; };
  for (const Type type : narrow_types) {
    for (const char* truth : {"x / 0.3", "tanh(x)", "sqrt(x)"}) {
      const Case subject = case_of({"x", truth, "f32", std::string(name_of(type))});
      for (const double place : {0.0, 0.4, -3.0, 1e20}) {
        expect_sweep_to_agree(subject, as_it_is, R"("max_ulp": 0.25)", place);
        expect_sweep_to_agree(subject, any_byte, R"("max_steps": 2, "allow_ftz": true)", place);
      }
    }
  }
}

TEST(NarrowSweep, AWidenedResultHasItsErrorsInTheNarrowFormatsSteps) {
  const auto scaled_by = [](Type type, double factor) -> Spoil {
    return
        [=](Bits /*input*/, Bits right) { return round_to(format_of(type), decode(type, right) * factor); };
  };
  for (const Type type : {Type::f16, Type::f32}) {
    const Case subject = case_of({"x", "to_e4m3", "f32", std::string(name_of(type))});
    const reports::CaseResult next =
        expect_sweep_to_agree(subject, scaled_by(type, 1.125), R"("max_steps": 1)", 2);
    EXPECT_EQ(std::tuple(next.figures.max_steps, next.figures.max_ulp, next.figures.failed),
              std::tuple(1, 1, 0));
    // No e4m3 lies between those two.
    const reports::CaseResult between =
        expect_sweep_to_agree(subject, scaled_by(type, 1.0625), R"("max_ulp": 100)", 2);
    EXPECT_EQ(between.figures.failed, between.figures.inputs);
  }
}

TEST(NarrowSweep, EachShippedConversionOfF32HasAScreenThatKnowsItsRounding) {
  int count = 0;
  for (const Case& subject : suites::catalogue()) {
    if (!is_narrow(subject.signature.result) || subject.procedure ||
        subject.signature.arguments[0] != Type::f32)
      continue;
    ++count;
    for (const double place : hard_places(subject.signature.result))
      EXPECT_EQ(expect_sweep_to_agree(subject, as_it_is, R"("bit_exact": true)", place).figures.failed, 0);
  }
  EXPECT_EQ(count, 10);
}

TEST(NarrowSweep, AFormulaMayRoundSeveralTimes) {
  const Case subject = case_of({"x", "to_e4m3_saturating(to_bf16(to_f32(x / 0x1.333334p-2))) * 0.25", "f32"});
  for (const double place : {0.0, 0.3 * 1.0625, 0.3 * 1.06640625, -0.3 * 464, 3e38})
    EXPECT_LT(expect_sweep_to_agree(subject, as_it_is, R"("max_steps": 0)", place).certified, 32);
}

TEST(NarrowInputs, HoldEveryTieAlsoWhereNothingIsSwept) {
  for (const Type type : narrow_types) {
    const Format format = format_of(type);
    const std::vector<Point> points =
        fixed_inputs(case_of({"x", "to_" + std::string(name_of(type)), "f64"}), Effort::quick, 0).points;
    for (Bits bits = 0; bits < format.max_finite(); ++bits) {
      const auto tie = bit_cast<Bits>((decode(format, bits) + decode(format, bits + 1)) / 2);
      for (const Bits near : {tie - 1, tie, tie + 1})
        ASSERT_TRUE(std::ranges::binary_search(points, Point{near})) << name_of(type) << " after " << bits;
    }
  }
}

TEST(NarrowInputs, HoldBothSidesOfEachStepUnderAnyScale) {
  constexpr Format e4m3 = format_of(Type::e4m3);
  constexpr double scale = 0x1.333334p-2;
  for (const Check& check :
       {Check{"x", "x / 0x1.333334p-2", "f32", "e4m3"}, Check{"x", "to_e4m3(x / 0x1.333334p-2)", "f32"}}) {
    const std::vector<Point> points = fixed_inputs(case_of(check), Effort::quick, 0).points;
    for (Bits bits = 0; bits < e4m3.max_finite(); ++bits) {
      const double tie = (decode(e4m3, bits) + decode(e4m3, bits + 1)) / 2 * scale;
      for (const Rounding side : {Rounding::downward, Rounding::upward})
        ASSERT_TRUE(std::ranges::binary_search(points, Point{round_to(format_of(Type::f32), -tie, side)}))
            << bits;
    }
  }
}

TEST(NarrowInputs, ARangeHoldsOnlyNumbers) {
  const auto count = [](const char* type, const char* range) {
    return fixed_inputs(case_of({"x", "x", type, "f32", range}), Effort::quick, 0).points.size();
  };
  EXPECT_EQ(count("e4m3fnuz", "finite"), 255);
  EXPECT_EQ(count("e8m0", "finite"), 255);
  EXPECT_EQ(count("e8m0", "-1:1"), 128);
  EXPECT_EQ(count("e2m1", "-0.5:1"), 5);
}

}  // namespace
}  // namespace ulpgate::harness::narrow_sweep_test
