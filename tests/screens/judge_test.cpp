// The verdict on one output.
#include "screens/judge.hpp"

#include <gtest/gtest.h>

#include "harness/compare/certify.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate {
namespace {

Judgement judged(const std::string& operation, const std::vector<std::string>& arguments,
                 const std::string& got, const Limit& limit = {.max_steps = 1}) {
  const harness::Case& subject = *suites::select({"*/libm/" + operation + "/f32"}).at(0);
  budgets::Budget budget;
  budget.entries.emplace_back().limit = limit;
  const std::array<Point, 1> points{parse_point(subject.signature, arguments)};
  const std::array outputs{parse_value(Type::f32, got)};
  return harness::certify(subject, budget, points, outputs).at(0).judgement;
}

TEST(Judge, AcceptsWhatTheStandardsLeaveOpenAndNoMore) {
  EXPECT_EQ(judged("fmax", {"0", "-0"}, "-0").verdict, Verdict::within);
  EXPECT_EQ(judged("fmax", {"0", "0"}, "-0").error.mismatch, Mismatch::zero_sign);
  EXPECT_EQ(judged("fmax", {"bits:0x7f800001", "1"}, "nan").verdict, Verdict::within);
  EXPECT_EQ(judged("fmax", {"bits:0x7f800001", "1"}, "1").verdict, Verdict::within);
  EXPECT_EQ(judged("fmax", {"nan", "1"}, "nan").error.mismatch, Mismatch::nan);
}

TEST(Judge, AProbabilityAboveOneFailsHoweverClose) {
  EXPECT_EQ(judged("normcdf", {"10"}, "0x1.000002p0").error.mismatch, Mismatch::range);
}

TEST(Judge, ACeilingsSizeHoldsOutOfRangeToo) {
  Task task{{}, Rounding::nearest, {.lowest = 0, .highest = 1}, {{}, {.max_steps = 2}}};
  task.rule.ceiling.allow(Mismatch::range);
  const auto verdict = [&](Bits got) { return detail::judge_against(task, {}, got, exactly(1)).verdict; };
  EXPECT_EQ(verdict(0x3f800002), Verdict::known);
  EXPECT_EQ(verdict(0x3f800003), Verdict::fail);
}

TEST(Judge, AMismatchFailsWithoutABound) {
  EXPECT_EQ(judged("exp", {"1"}, "nan", {}).verdict, Verdict::fail);
  EXPECT_EQ(judged("exp", {"1"}, "7", {}).verdict, Verdict::unbounded);
}

TEST(Judge, PoisonIsUnwrittenEvenWhereTheTruthIsNan) {
  const std::string poison = argument_text(Type::f32, guard_value(Type::f32));
  EXPECT_EQ(judged("sqrt", {"-1"}, poison).error.mismatch, Mismatch::unwritten);
  EXPECT_EQ(judged("copysign", {poison, "1"}, poison).verdict, Verdict::within);
}

TEST(Judge, FlushingExcusesOnlySubnormals) {
  const Limit flushing{.max_steps = 0, .allow_ftz = true};
  EXPECT_EQ(judged("exp", {"-100"}, "0").verdict, Verdict::fail);
  EXPECT_EQ(judged("exp", {"-100"}, "0", flushing).verdict, Verdict::flushed);
  EXPECT_EQ(judged("exp", {"-87"}, "0", flushing).verdict, Verdict::fail);
  EXPECT_EQ(judged("log", {"1e-40"}, "-inf", flushing).verdict, Verdict::flushed);
  EXPECT_EQ(judged("log", {"1e-37"}, "-inf", flushing).verdict, Verdict::fail);
}

TEST(Judge, ABracketAcrossTheLimitDecidesNothing) {
  const Task task{{}, Rounding::nearest, {}, {{.max_ulp = 0.25}, {}}};
  const auto verdict = [&](double low, double high) {
    return judge(task, {}, 0x3f800000,
                 [&](const Point&) { return Bracket{true, exactly(low), exactly(high)}; })
        .verdict;
  };
  EXPECT_EQ(verdict(1 + 0x1p-27, 1 + 0x1p-26), Verdict::within);
  EXPECT_EQ(verdict(1 + 0x1p-26, 1 + 0x1.8p-25), Verdict::undecided);
  EXPECT_EQ(verdict(1 + 0x1.4p-25, 1 + 0x1.8p-25), Verdict::fail);
}

}  // namespace
}  // namespace ulpgate
