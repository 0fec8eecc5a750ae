// The one step from an error and a limit to a verdict.
#include "numbers/verdict.hpp"

#include <gtest/gtest.h>

#include "harness/compare/certify.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate {
namespace {

constexpr Error ten_steps{.steps = 10, .ulp = 10, .absolute = 1e-6, .relative = 1e-6, .nearby_ulp = 10};

Limit allowing(Mismatch kind, Limit limit = {}) {
  limit.allow(kind);
  return limit;
}

Verdict under(const Limit& promise, const Limit& ceiling, const Error& error, Call call = {1, 1, 2}) {
  return verdict_on({promise, ceiling}, error, call).verdict;
}

TEST(Verdict, ACeilingAdmitsOnlyItsSizeAndItsKinds) {
  const Limit promise{.max_ulp = 1};
  EXPECT_EQ(under({}, {}, ten_steps), Verdict::unbounded);
  EXPECT_EQ(under({}, {}, {Mismatch::nan}), Verdict::fail);
  EXPECT_EQ(under(promise, {}, ten_steps), Verdict::fail);
  EXPECT_EQ(under(promise, {.max_ulp = 10}, ten_steps), Verdict::known);
  EXPECT_EQ(under(promise, {.max_ulp = 9}, ten_steps), Verdict::fail);
  EXPECT_EQ(under(promise, {.max_ulp = 10}, {Mismatch::nan}), Verdict::fail);
  EXPECT_EQ(under(promise, allowing(Mismatch::nan), ten_steps), Verdict::fail);
  EXPECT_EQ(under(promise, allowing(Mismatch::nan), {Mismatch::nan}), Verdict::known);
  EXPECT_EQ(under(allowing(Mismatch::nan, promise), {}, {Mismatch::nan}), Verdict::allowed);
}

TEST(Verdict, AMismatchThatIsANumberIsHeldToTheCeilingsSizeToo) {
  Error outside = ten_steps;
  outside.mismatch = Mismatch::range;
  EXPECT_EQ(under({}, allowing(Mismatch::range, {.max_ulp = 10}), outside), Verdict::known);
  EXPECT_EQ(under({}, allowing(Mismatch::range, {.max_ulp = 9}), outside), Verdict::fail);
  EXPECT_EQ(under({}, {.max_ulp = 10}, outside), Verdict::fail);
  EXPECT_EQ(verdict_on({}, outside, {}).error.ulp, 0);

  const Limit exact{.bit_exact = true};
  EXPECT_EQ(verdict_on({exact, {}}, ten_steps, {}).error.mismatch, Mismatch::bits);
  EXPECT_EQ(under(exact, allowing(Mismatch::bits), ten_steps), Verdict::known);
  EXPECT_EQ(under(exact, allowing(Mismatch::bits, {.max_steps = 1}), ten_steps), Verdict::fail);
}

TEST(Verdict, ACeilingCanNameTheOutput) {
  const Limit promise{.max_ulp = 1};
  const Limit flushes{.max_abs = 1, .largest_output = 0};
  EXPECT_EQ(under(promise, flushes, ten_steps, {1, -0.0, 2}), Verdict::known);
  EXPECT_EQ(under(promise, flushes, ten_steps, {1, 1e-30, 2}), Verdict::fail);
  const Limit loses_minus = allowing(Mismatch::zero_sign, {.output_sign = 1});
  EXPECT_EQ(under(promise, loses_minus, {Mismatch::zero_sign}, {-0.0, 0.0, -0.0}), Verdict::known);
  EXPECT_EQ(under(promise, loses_minus, {Mismatch::zero_sign}, {0.0, -0.0, 0.0}), Verdict::fail);
  EXPECT_EQ(under(promise, {.wrong_sign = true}, ten_steps, {1, -2, 2}), Verdict::known);
  EXPECT_EQ(under(promise, {.wrong_sign = true}, ten_steps, {1, -2.5, 2}), Verdict::fail);
  EXPECT_EQ(under(promise, {.any_output = true}, {Mismatch::unwritten}), Verdict::known);
}

// In units of the floor: an output that is 1 off has just half of its digits.
double share_of_floor(const std::string& function, double x, double got) {
  const harness::Case& subject = suites::case_named(function + "/f32");
  const Format format = format_of(Type::f32);
  const Point point{round_to(format, x)};
  const Bits output = round_to(format, got);
  return harness::certify(subject, {}, {&point, 1}, {&output, 1}).front().judgement.error.nearby_ulp / 4096;
}

TEST(NearbyUlp, FollowsTheAmplitudeBesideAZeroAndNotAtTheOrigin) {
  EXPECT_NEAR(share_of_floor("elementwise/libm/sin", 3.141592741012573, 0x1p-11), 1, 1e-3);
  EXPECT_GT(share_of_floor("elementwise/libm/sin", 1e-10, 0), 1000);
  EXPECT_GT(share_of_floor("elementwise/libm/exp", -80, 0), 1000);
  EXPECT_NEAR(share_of_floor("elementwise/libm/log", 1, 0x1p-15), 1, 1e-3);
  // The amplitude of j0 at 2^100 is 7e-16, so a fixed size of 1 would take any of its values for any other.
  EXPECT_GT(share_of_floor("special/libm/j0", 0x1p100, 1e-15), 500);
}

}  // namespace
}  // namespace ulpgate
