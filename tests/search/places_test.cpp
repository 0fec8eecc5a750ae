// The places that a search computes: the tips of the result's binades, and the hardest angles.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "harness/runner.hpp"
#include "harness/search/binade_top.hpp"
#include "harness/search/quarter_turns.hpp"
#include "references/big.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::harness {
namespace {

constexpr Format f64_format = format_of(Type::f64);

TEST(QuarterTurns, IncludeTheNearestOfAllInEveryBinade) {
  // Few enough digits to try every value, and the exponents of f32.
  constexpr Format format{11, 8, TopBinade::infinity_and_nans};
  references::Big quarter(400);
  mpfr_const_pi(quarter, MPFR_RNDN);
  mpfr_div_2ui(quarter, quarter, 1, MPFR_RNDN);
  const auto distance = [&](Bits value) {
    references::Big rest(53, decode(format, value));
    mpfr_remainder(rest, rest, quarter, MPFR_RNDN);
    return magnitude(mpfr_get_d(rest, MPFR_RNDN));
  };
  for (int exponent = 0; exponent <= format.emax(); ++exponent) {
    const Bits first = round_to(format, power_of_two(exponent));
    std::vector<Bits> all(format.min_normal());
    std::iota(all.begin(), all.end(), first);
    const std::vector<Bits> found = nearest_to_quarter_turns(format, exponent);
    EXPECT_THAT(found, testing::Contains(std::ranges::min(all, {}, distance))) << exponent;
    EXPECT_THAT(found, testing::Each(testing::AllOf(testing::Ge(first), testing::Le(all.back()))))
        << exponent;
  }
}

TEST(QuarterTurns, IncludeThePublishedWorstCaseOfF64) {
  EXPECT_THAT(hard_angles(suites::case_named("elementwise/libm/cos/f64")),
              testing::Contains(Point{bit_cast<Bits>(std::ldexp(6381956970095103.0, 797))}));
  EXPECT_THAT(hard_angles(suites::case_named("elementwise/libm/acos/f64")), testing::IsEmpty());
}

// Beside a zero, sin and cos equal the reduced angle. So this is what a kernel gives whose reduced angle has
// only so many bits after the point. The hardest f64 needs 114.
reports::CaseResult with_reduction_to(int bits, const std::string& name, std::uint64_t starts) {
  Case subject = suites::case_named("elementwise/libm/" + name + "/f64");
  subject.ranges = {{.low = 0x1p40, .high = 0x1p1000}};
  subject.search = Searching::brief;
  const Kernel kernel([&](const KernelCall& call) {
    const auto* x = static_cast<const Bits*>(call.inputs[0].data);
    auto* y = static_cast<double*>(call.outputs[0].data);
    for (std::int64_t i = 0; i < call.inputs[0].shape[0]; ++i) {
      // Not from glibc, whose own reduction keeps about 93 bits.
      const double right = decode(f64_format, round_to(f64_format, subject.truth_at({x[i]}).value()));
      y[i] = std::ldexp(std::rint(std::ldexp(right, bits)), -bits);
    }
  });
  const Backend backend(*find_platform("host"), {{{subject.kernel, kernel}}});
  Request request;
  request.effort = Effort::full;
  request.starts = starts;
  request.budget.entries.emplace_back().limit.max_ulp = 1;
  return Runner(backend).run(subject, request);
}

TEST(QuarterTurns, CatchAReductionThatIsAFewBitsShort) {
  const reports::CaseResult sampled = with_reduction_to(110, "sin", 0);
  EXPECT_EQ(sampled.figures.failed, 0);
  const reports::CaseResult searched = with_reduction_to(110, "sin", 1);
  EXPECT_GT(searched.figures.failed, 0);
  EXPECT_EQ(searched.digest, sampled.digest);
  EXPECT_EQ(searched.input_digest, sampled.input_digest);

  EXPECT_GT(with_reduction_to(110, "cos", 1).figures.failed, 0);
  const reports::CaseResult sound = with_reduction_to(120, "cos", 1);
  EXPECT_GT(sound.figures.inputs, 0);
  EXPECT_EQ(sound.figures.failed, 0);
}

TEST(BinadeTop, IsReachedFromMostPlaces) {
  for (const auto& [id, low, high] : {std::tuple("special/libm/tgamma/f64", -160.0, -5.0),
                                      {"elementwise/libm/sin/f64", 1.0, 1e6},
                                      {"elementwise/libm/log/f64", 0.1, 50.0}}) {
    const Case& subject = suites::case_named(id);
    Random random(0, id, Purpose::search);
    int reached = 0;
    for (int i = 0; i < 200; ++i) {
      const Point place{round_to(f64_format, low + (high - low) * random.fraction())};
      const Point top = under_nearest_power(subject, place, random);
      if (top == place) continue;
      ++reached;
      EXPECT_GT(magnitude(subject.truth_at(top).value().head), 1.87) << id;
    }
    EXPECT_GT(reached, 120) << id;
  }
}

TEST(BinadeTop, OfAnyPowerPairsABaseNearOneWithALargeExponent) {
  const Case& subject = suites::case_named("elementwise/libm/pow/f64");
  Random random(0, subject.id, Purpose::search);
  const Point place{bit_cast<Bits>(1.3), bit_cast<Bits>(2.5)};
  int extreme = 0;
  for (int i = 0; i < 100; ++i) {
    const Point point = under_any_power(subject, place, random);
    extreme += point[0] == place[0] && std::abs(subject.truth_at(point).value().exponent) > 900 ? 1 : 0;
  }
  EXPECT_GT(extreme, 15);
}

TEST(BinadeTop, StaysInTheRangeOfTheCase) {
  Case subject = suites::case_named("elementwise/libm/exp/f64");
  subject.ranges = {{.low = 0.4, .high = 0.6}};  // the result is 2 at 0.69
  Random random(0, subject.id, Purpose::search);
  const Point place{bit_cast<Bits>(0.5)};
  for (int i = 0; i < 20; ++i) EXPECT_EQ(under_nearest_power(subject, place, random), place);
}

}  // namespace
}  // namespace ulpgate::harness
