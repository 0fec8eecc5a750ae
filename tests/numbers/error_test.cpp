// The error measures, at the places where they are easy to get wrong.
#include "numbers/error.hpp"

#include <gtest/gtest.h>

#include "numbers/limit.hpp"

namespace ulpgate {
namespace {

constexpr Format f16 = format_of(Type::f16);
constexpr Format bf16 = format_of(Type::bf16);
constexpr Format f32 = format_of(Type::f32);
constexpr Format f64 = format_of(Type::f64);

Error error_of(Format format, double got, double exact, Rounding rounding = Rounding::nearest) {
  return measure(format, round_to(format, got), exactly(exact), rounding);
}

TEST(Formats, HaveTheirPublishedLimits) {
  EXPECT_EQ(decode(f16, f16.max_finite()), 65504);
  EXPECT_EQ(decode(f16, 1), 0x1p-24);
  EXPECT_EQ(decode(bf16, bf16.max_finite()), 0x1.fep127);
  EXPECT_EQ(decode(bf16, 1), 0x1p-133);
  EXPECT_EQ(decode(f32, f32.min_normal()), 0x1p-126);
  EXPECT_EQ(decode(f64, 1), 0x1p-1074);
  EXPECT_EQ(decode(f64, f64.max_finite()), 0x1.fffffffffffffp1023);
}

TEST(Ulp, IsThatOfTheExactValueAtAPowerOfTwo) {
  EXPECT_EQ(error_of(f32, 1 - 0x1p-24, 1).ulp, 0.5);
  EXPECT_EQ(error_of(f32, 1 - 0x1p-24, 1).steps, 1U);
  EXPECT_EQ(error_of(f32, 1 + 0x1p-23, 1).ulp, 1);
  // Just under 1 the ulp is half as large, though the value rounds to 1.
  EXPECT_EQ(error_of(f32, 1, 1 - 0x1p-26).ulp, 0.25);
  EXPECT_EQ(error_of(f32, 1 + 0x1p-23, 1 - 0x1p-26).ulp, 2.25);
  EXPECT_EQ(error_of(f32, 1 + 0x1p-23, 1 - 0x1p-26).steps, 1U);
}

TEST(Ulp, StopsShrinkingAmongTheSubnormals) {
  EXPECT_EQ(error_of(f32, 0x1p-149, 0).ulp, 1);
  EXPECT_EQ(error_of(f32, 0, 0x1p-151).ulp, 0.25);
  EXPECT_EQ(error_of(f32, 0, 0x1p-127).ulp, 0x1p22);
  EXPECT_EQ(error_of(f16, 0, 0x1p-14).ulp, 1024);
  EXPECT_EQ(measure(f64, 0, Exact{1, 0, -1076}).ulp, 0.25);
  EXPECT_EQ(measure(f64, 1, Exact{1, 0, -5000}).ulp, 1);
}

TEST(Ulp, IsInTheUnitsOfTheTestedType) {
  const double exact = 1 + 0x1p-12;
  EXPECT_EQ(error_of(bf16, 1, exact).ulp, 0x1p-5);
  EXPECT_EQ(error_of(f16, 1, exact).ulp, 0.25);
  EXPECT_EQ(error_of(f32, 1, exact).ulp, 0x1p11);
  EXPECT_EQ(error_of(f64, 1, exact).ulp, 0x1p40);
  // Normal in f32, subnormal in f16.
  EXPECT_EQ(error_of(f16, 0, 0x1p-20).ulp, 16);
  EXPECT_EQ(error_of(f32, 0, 0x1p-20).ulp, 0x1p23);
}

TEST(Ulp, SeesBeyondTheLastBitOfADouble) {
  EXPECT_EQ(measure(f64, round_to(f64, 1.0), Exact{1, 0x1p-54, 0}).ulp, 0.25);
  const Exact past_the_tie{1, 0x1p-53 + 0x1p-105, 0};
  EXPECT_GT(measure(f64, round_to(f64, 1.0), past_the_tie).ulp, 0.5);
  EXPECT_EQ(measure(f64, round_to(f64, 1.0), past_the_tie).steps, 1U);
}

TEST(Ulp, StopsAt1e300) { EXPECT_EQ(error_of(f64, 1e308, 1e-308).ulp, 1e300); }

TEST(Overflow, BeginsHalfAnUlpPastTheLargestValue) {
  EXPECT_EQ(round_to(f16, 65519.999), f16.max_finite());
  EXPECT_EQ(round_to(f16, 65520.0), f16.infinity());
  EXPECT_EQ(error_of(f16, inf, 65520).ulp, 0);
  EXPECT_EQ(error_of(f16, inf, 65504).ulp, 1);
  EXPECT_EQ(error_of(f16, inf, 65504).steps, 1U);
  EXPECT_EQ(error_of(f16, 65504, 65520).ulp, 0.5);
  EXPECT_EQ(error_of(f16, 65504, 65520).steps, 1U);
  EXPECT_EQ(measure(f64, f64.infinity(), exactly(0x1.fffffffffffffp1023)).ulp, 1);
}

TEST(Overflow, SaturatingFarPastItIsAMismatch) {
  EXPECT_EQ(error_of(f16, 65504, 131071).mismatch, Mismatch::none);
  EXPECT_EQ(error_of(f16, 65504, 131072).mismatch, Mismatch::infinity);
  EXPECT_EQ(error_of(f32, 0x1.fffffep127, inf).mismatch, Mismatch::infinity);
  EXPECT_EQ(error_of(f32, -inf, inf).mismatch, Mismatch::infinity);
  EXPECT_EQ(error_of(f32, inf, inf).mismatch, Mismatch::none);
}

TEST(Overflow, FollowsTheRoundingMode) {
  EXPECT_EQ(error_of(f16, 65504, 1e9, Rounding::toward_zero).mismatch, Mismatch::none);
  EXPECT_EQ(error_of(f16, inf, 1e9, Rounding::toward_zero).mismatch, Mismatch::infinity);
  EXPECT_EQ(error_of(f16, inf, 65505, Rounding::upward).steps, 0U);
}

TEST(Zero, HasASignButIsOneStep) {
  EXPECT_EQ(error_of(f32, 0.0, -0.0).mismatch, Mismatch::zero_sign);
  EXPECT_EQ(error_of(f32, 0.0, -1e-60).mismatch, Mismatch::zero_sign);
  EXPECT_EQ(error_of(f32, -0.0, -1e-60).mismatch, Mismatch::none);
  EXPECT_EQ(error_of(f32, -0x1p-149, 0x1p-149).steps, 2U);
  EXPECT_EQ(error_of(f32, -0.0, 0x1p-149).steps, 1U);
  EXPECT_EQ(steps_between(f64, f64.infinity(), f64.sign_bit() | f64.infinity()), 2 * f64.infinity());
}

TEST(Nan, IsAMismatchOnOneSideOnly) {
  EXPECT_EQ(error_of(f32, not_a_number, 1).mismatch, Mismatch::nan);
  EXPECT_EQ(error_of(f32, inf, not_a_number).mismatch, Mismatch::nan);
  EXPECT_EQ(measure(f32, 0xffc12345, exactly(not_a_number)).mismatch, Mismatch::none);
}

TEST(Limits, AreMetByAnyOneMeasureAndNeverByNone) {
  const Error error = error_of(f32, 1 + 0x1p-22, 1);
  EXPECT_FALSE(meets({}, error, 1));
  EXPECT_FALSE(meets({}, Error{}, 1));
  EXPECT_TRUE(meets({.max_ulp = 2}, error, 1));
  EXPECT_FALSE(meets({.max_ulp = 1.999}, error, 1));
  EXPECT_TRUE(meets({.max_ulp = 1, .max_abs = 0x1p-22}, error, 1));
  EXPECT_FALSE(meets({.max_rel = 0x1p-23}, error, 1));
  EXPECT_FALSE(meets({.bit_exact = true}, error, 1));
  EXPECT_TRUE(meets({.max_steps = 1, .steps_per_abs_x = 0.5}, error, -2));
  EXPECT_FALSE(meets({.max_steps = 1, .steps_per_abs_x = 0.5}, error, -1.99));
}

TEST(Limits, AnInfiniteResultMeetsNoAbsoluteBound) {
  EXPECT_FALSE(meets({.max_abs = 1e200}, error_of(f16, inf, 60000), 1));
}

}  // namespace
}  // namespace ulpgate
