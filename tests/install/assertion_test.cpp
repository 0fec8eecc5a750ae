// The public assertion, through its own headers and its shared library.
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <mpfr.h>

#include <cfenv>
#include <cmath>
#include <limits>
#include <thread>
#include <vector>

#include "api/ulpgate_gtest.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float quiet_nan = std::numeric_limits<float>::quiet_NaN();
constexpr float rounded_e = 0x1.5bf0a8p+1F;  // 0.346 ulp under e

void expect_mismatch(float got, const char* function, float x, const std::string& kind) {
  const testing::AssertionResult result = within_ulp(got, 1e299, function, x);
  EXPECT_FALSE(result);
  EXPECT_THAT(result.message(), HasSubstr("a mismatch: " + kind));
}

void expect_unjudged(ulpgate_value got, double max_ulp, const char* function,
                     const std::vector<ulpgate_value>& arguments, const std::string& why) {
  ulpgate_finding finding{1, 0, ""};
  EXPECT_EQ(ulpgate_within_ulp(got, max_ulp, function, arguments.data(), arguments.size(), &finding), 0)
      << why;
  EXPECT_EQ(finding.judged, 0) << why;
  EXPECT_EQ(finding.ulp, infinite) << why;
  EXPECT_THAT(finding.text, HasSubstr(why));
}

TEST(Assertion, HoldsTheErrorToTheLimitAndShowsIt) {
  EXPECT_TRUE(within_ulp(rounded_e, 0.35, "exp", 1.0F));
  EXPECT_FALSE(within_ulp(rounded_e, 0.34, "exp", 1.0F));
  EXPECT_STREQ(within_ulp(0x1.5bf0acp+1F, 1, "exp", 1.0F).message(),
               "exp in f32 at x = 0x1p+0 (1)\n"
               "  got       0x1.5bf0acp+1 (2.71828222)\n"
               "  expected  0x1.5bf0a8p+1 (2.71828175)\n"
               "  exact     2.71828182845904523536028747135\n"
               "  error     1.654 ulp, and the limit is 1\n");
  EXPECT_TRUE(within_ulp(3 + 0x1p-51, 1, "add", 3.0, 0.0));
  const testing::AssertionResult hair = within_ulp(3 + 0x1p-51, 1, "add", 3.0, -0x1p-300);
  EXPECT_FALSE(hair);
  EXPECT_THAT(hair.message(), HasSubstr("1.0000000000000002 ulp"));
}

TEST(Assertion, TakesEveryKindOfSignature) {
  EXPECT_TRUE(within_ulp(ulpgate_value{"f16", 0x4170}, 0.5, "exp", ulpgate_value{"f16", 0x3c00}));
  EXPECT_FALSE(within_ulp(ulpgate_value{"f16", 0x416f}, 0.5, "exp", ulpgate_value{"f16", 0x3c00}));
  EXPECT_TRUE(within_ulp(0.375F, 0, "ldexp", 3.0F, -3));
  EXPECT_TRUE(within_ulp(7.0, 0, "fma", 2.0, 3.0, 1.0));
  EXPECT_TRUE(within_ulp(0x1p60F, 0.5, "to_f32", (std::int64_t{1} << 60) + 1));
  EXPECT_TRUE(within_ulp(5.0F, 0, "sqrt(x*x + y*y)", 3.0F, 4.0F));
  EXPECT_FALSE(within_ulp(0x1.400004p+2F, 1.9, "sqrt(x*x + y*y)", 3.0F, 4.0F));
  EXPECT_TRUE(within_ulp(0.8413447460685429, 1, "gelu", 1.0));
}

TEST(Assertion, NoLimitExcusesAMismatch) {
  expect_mismatch(quiet_nan, "exp", 1, "nan");
  expect_mismatch(std::bit_cast<float>(0x7f9a5a58U), "exp", 1, "nan");  // the harness's poison
  expect_mismatch(0, "sqrt", -1, "nan");
  expect_mismatch(quiet_nan, "x + 1", 1, "nan");
  expect_mismatch(std::numeric_limits<float>::max(), "exp", 100, "infinity");
  expect_mismatch(infinite, "log", 0, "infinity");
  expect_mismatch(0.0F, "sin", -0.0F, "zero_sign");
  expect_mismatch(1 + 0x1p-23F, "erf", 10, "range");
  EXPECT_FALSE(within_ulp(infinite, 1e30, "exp", 1.0F));

  EXPECT_TRUE(within_ulp(-quiet_nan, 0, "sqrt", -1.0F));
  EXPECT_TRUE(within_ulp(infinite, 0, "exp", 100.0F));
  EXPECT_TRUE(within_ulp(-0.0F, 0, "sin", -0.0F));
  EXPECT_TRUE(within_ulp(-0.0F, 0, "fmax", 0.0F, -0.0F));
}

TEST(Assertion, WhatCannotBeJudgedNeverPasses) {
  const ulpgate_value one = encoding::of(1.0F);
  for (const double limit : {double{quiet_nan}, double{infinite}, 1e300, -1.0, -0x1p-1074})
    expect_unjudged(one, limit, "sqrt", {one}, "the limit is");
  expect_unjudged(one, 1, "sqtr", {one}, "unknown function 'sqtr'; nearest: sqrt");
  expect_unjudged(one, 1, nullptr, {one}, "column");
  expect_unjudged(one, 1, "sqrt(x", {one}, "column");
  expect_unjudged(one, 1, "sqrt", {}, "sqrt takes 1 argument, not 0");
  expect_unjudged(one, 1, "pow", {one}, "pow takes 2 arguments, not 1");
  expect_unjudged(one, 1, "sqrt", {encoding::of(1.0)}, "the result is f32, and must be f64");
  expect_unjudged(one, 1, "pow", {one, encoding::of(1)}, "y is i32, and must be f32");
  expect_unjudged(encoding::of(1), 1, "sqrt", {encoding::of(1)}, "only a conversion");
  expect_unjudged({nullptr, 0}, 1, "sqrt", {one}, "unknown type");
  expect_unjudged({"f32", one.bits | 1ULL << 32}, 1, "sqrt", {one}, "more bits");
  expect_unjudged(encoding::of(0.0F), 1, "x / x", {encoding::of(infinite)}, "no value");
  const ulpgate_value huge = encoding::of(1e18);
  expect_unjudged(encoding::of(0.5), 1e10, "betainc", {huge, huge, encoding::of(0.5 + 1e-10)}, "undecided");
  EXPECT_NONFATAL_FAILURE(EXPECT_FALSE(within_ulp(1.0F, 1, "sqtr", 1.0F)), "unknown function");
}

TEST(Assertion, IgnoresAndKeepsTheCallersRoundingTrapsAndMpfrRange) {
  std::thread([] {
    std::fesetround(FE_DOWNWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    mpfr_set_emin(-20);
    mpfr_set_emax(20);
    EXPECT_TRUE(within_ulp(0x1p100F, 0, "exp2", 100.0F));
    EXPECT_FALSE(within_ulp(infinite, 1, "exp2", 100.0F));
    EXPECT_FALSE(within_ulp(0.0F, 1, "exp2", -100.0F));
    EXPECT_TRUE(within_ulp(quiet_nan, 0, "log", -1.0F));
    EXPECT_FALSE(within_ulp(3 + 0x1p-51, 1, "add", 3.0, -0x1p-300));
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
    EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
    EXPECT_EQ(std::pair(mpfr_get_emin(), mpfr_get_emax()), std::pair(-20L, 20L));
  }).join();
}

}  // namespace
}  // namespace ulpgate::tests
