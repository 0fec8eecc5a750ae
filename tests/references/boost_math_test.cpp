// Our own series against Boost.Math, and the check that compares the two.
#include "references/boost_math.hpp"

#include <gmock/gmock.h>
#include <tbb/parallel_for.h>

#include <atomic>

#include "harness/inputs/inputs.hpp"
#include "references/composed.hpp"
#include "references/cross_check.hpp"
#include "references/formula/formula.hpp"
#include "references/values.hpp"
#include "suites/special/samplers.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::references {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

SecondOpinion cross_check_at(const Function& function, const std::vector<std::string>& arguments) {
  const Signature signature = function.signature(Type::f64);
  return cross_check(function, signature, parse_point(signature, arguments));
}

struct BoostComparison {
  std::string name;
  int least_agreed;  // of the 400 points that are tried
  Domain domain{};
  harness::Sampler sampler = nullptr;
};

const std::vector<BoostComparison> boost_comparisons{
    {"rcbrt", 350},
    {"sinpi", 360, {-4, 4}},
    {"cospi", 360, {-4, 4}},
    {"sigmoid", 360},
    {"erf", 350, {-6, 6}},
    {"erfc", 350, {-4, 28}},
    {"erfcx", 230, {-10, 22}},
    {"normcdf", 360, {-39, 9}},
    {"erfinv", 200, {-1, 1}},
    {"erfcinv", 130, {0, 2}},
    {"normcdfinv", 120, {0, 1}},
    {"ndtri", 130, {0, 1}},
    {"bessel_i0", 240, {-8, 40}},
    {"bessel_i1", 240, {-8, 40}},
    {"bessel_i0e", 240, {-80, 80}},
    {"bessel_i1e", 240, {-80, 80}},
    {"lgamma", 300, {-24, 8}},
    {"tgamma", 240, {-44, 36}},
    {"digamma", 300},
    {"polygamma", 170, {}, suites::polygamma_inputs},
    {"zeta", 80, {}, suites::zeta_inputs},
    {"igamma", 160, {}, suites::incomplete_gamma_inputs},
    {"igammac", 160, {}, suites::incomplete_gamma_inputs},
    {"betainc", 150, {}, suites::betainc_inputs},
};

class AgainstBoost : public testing::TestWithParam<BoostComparison> {};

// The points are spread evenly over the inputs of a quick run. A disagreement throws, which fails the test.
TEST_P(AgainstBoost, AgreesTo104Bits) {
  const BoostComparison& comparison = GetParam();
  const Function& function = function_named(comparison.name);
  constexpr std::size_t points_of_a_type = 200;
  std::atomic<int> agreed = 0;
  for (const Type type : {Type::f32, Type::f64}) {
    const harness::Case subject{.id = comparison.name,
                                .function = &function,
                                .signature = function.signature(type),
                                .domain = comparison.domain,
                                .sampler = comparison.sampler};
    const std::vector<Point> points = harness::fixed_inputs(subject, harness::Effort::quick, 1).points;
    // On several threads, so that they are the first to fill Boost.Math's tables.
    tbb::parallel_for(std::size_t{0}, points_of_a_type, [&](std::size_t i) {
      const Point& point = points[i * points.size() / points_of_a_type];
      if (cross_check(function, subject.signature, point) == SecondOpinion::agrees) ++agreed;
    });
  }
  RecordProperty("agreed", agreed);
  EXPECT_GE(agreed, comparison.least_agreed);
}

INSTANTIATE_TEST_SUITE_P(Functions, AgainstBoost, testing::ValuesIn(boost_comparisons),
                         [](const auto& each) { return each.param.name; });

TEST(CrossCheck, EveryFunctionThatBoostIsAskedAboutIsCompared) {
  std::vector<std::string_view> compared;
  for (const BoostComparison& comparison : boost_comparisons) compared.emplace_back(comparison.name);
  EXPECT_THAT(compared, testing::UnorderedElementsAreArray(boost_math_functions()));
}

TEST(CrossCheck, CatchesATruthThatIsWrongInIts103rdBit) {
  const Function planted{"digamma", 1, [](const Question& question) {
                           Truth truth = digamma(question.arguments[0]);
                           truth->tail += 0x1p-102;
                           return truth;
                         }};
  // The value is 1 less Euler's constant: 0.42278433509846713939348790991759757...
  EXPECT_THAT([&] { cross_check_at(planted, {"2"}); },
              ThrowsMessage<ReferencesDisagree>(
                  AllOf(HasSubstr("digamma(0x1p+1)"), HasSubstr("gives 0.42278433509846713939348790991764"),
                        HasSubstr("Boost.Math 0.42278433509846713939348790991759"))));
}

TEST(CrossCheck, CatchesATruthOfTheWrongKind) {
  static Exact planted_value;
  const Function planted{"tgamma", 1, [](const Question&) { return Truth(planted_value); }};
  const Exact vanishing{1, 0, -(1 << 20)};
  const auto expect_caught = [&](const std::string& x, const Exact& wrong) {
    planted_value = wrong;
    EXPECT_THROW(cross_check_at(planted, {x}), ReferencesDisagree) << x << ": " << decimal_text(wrong);
  };
  for (const Exact& wrong :
       {exactly(not_a_number), exactly(inf), exactly(0), exactly(-2), exactly(4), overflowing(1), vanishing})
    expect_caught("3", wrong);
  // The true values are far too large for every format, and far too small.
  for (const Exact& wrong : {exactly(inf), exactly(1), overflowing(-1), vanishing})
    expect_caught("3000", wrong);
  for (const Exact& wrong : {exactly(0), exactly(1), overflowing(1)}) expect_caught("-3001.5", wrong);
}

struct NamedCall {
  std::string name;
  std::vector<std::string> arguments;
};

TEST(CrossCheck, AgreesAtExtremeArguments) {
  for (const auto& [name, arguments] :
       std::vector<NamedCall>{{"sinpi", {"0x1.0000000000001p+51"}},  // Boost 1.74 alone has the wrong sign
                              {"cospi", {"0.5"}},                    // an exact zero
                              {"lgamma", {"-2.4570247382208006"}},   // beside a root
                              {"digamma", {"1.4616321449683622"}},   // beside a root
                              {"digamma", {"-0x1p-334"}},            // just under a power of two
                              {"erfcinv", {"0x1p-1074"}},            // the least subnormal
                              {"erfc", {"1e300"}},                   // underflows in MPFR
                              {"bessel_i0", {"721"}},                // our value is a stand-in
                              {"normcdf", {"-200"}},                 // so is this
                              {"zeta", {"2.5", "1"}},                // Riemann's function
                              {"zeta", {"3", "-0x1.0000000000001p+1"}},  // beside a pole
                              {"igammac", {"0x1p-149", "0.25"}},         // the least shape of f32
                              {"igamma", {"1e7", "1e7"}},                // the largest shape
                              {"betainc", {"1e7", "1e7", "0.4999"}}}) {
    EXPECT_EQ(cross_check_at(function_named(name), arguments), SecondOpinion::agrees)
        << name << " " << arguments[0];
  }
}

TEST(CrossCheck, HasNoOpinionWhereBoostIsAbsentSlowOrWrong) {
  for (const auto& [name, arguments] :
       std::vector<NamedCall>{{"exp", {"1"}},                            // MPFR's own
                              {"erf(x)", {"1"}},                         // a formula
                              {"igamma_der_a", {"2", "1"}},              // Boost.Math lacks it
                              {"zeta", {"2.5", "3"}},                    // and this
                              {"bessel_i0", {"inf"}},                    // a convention
                              {"erf", {"nan"}},                          // a convention
                              {"betainc", {"0", "1", "0"}},              // a convention
                              {"digamma", {"-2"}},                       // it throws at a pole
                              {"erfinv", {"2"}},                         // and outside the domain
                              {"tgamma", {"1e300"}},                     // and on overflow
                              {"igamma", {"1e8", "1e8"}},                // slow
                              {"polygamma", {"1e9", "-0.25"}},           // slow
                              {"igammac", {"1e-300", "0.25"}},           // it would lose every bit
                              {"digamma", {"-0.5"}},                     // Boost 1.74 is wrong
                              {"polygamma", {"4", "-2147483648.25"}},    // likewise
                              {"betainc", {"15.3", "38.01", "0.0187"}},  // its series is cut short
                              {"betainc", {"38.01", "15.3", "0.9813"}}}) {
    EXPECT_EQ(cross_check_at(function_or_formula(name), arguments), SecondOpinion::none)
        << name << " " << arguments[0];
  }
}

using TruthCommand = tests::Program;

TEST_F(TruthCommand, SaysWhetherBoostAgreed) {
  EXPECT_EQ(
      ulpgate("truth igamma f32 1 1").out,
      "expected  0x1.43a54ep-1 (0.63212055)\nexact     0.632120558828557678404476229839\nboost     agrees\n");
  EXPECT_THAT(ulpgate("truth igamma_der_a f32 1 1").out, HasSubstr("\nboost     no opinion\n"));
  EXPECT_EQ(nlohmann::json::parse(ulpgate("truth erfinv f64 0.5 --json").out)["boost"], "agrees");
  EXPECT_EQ(nlohmann::json::parse(ulpgate("truth exp c64 1 1 --json").out)["boost"], "no opinion");
}

}  // namespace
}  // namespace ulpgate::references
