// Single outputs against the known failures of special functions.
#include <gmock/gmock.h>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/compare/certify.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::tests {
namespace {

Verdict special_verdict(const budgets::Toolchain& toolchain, const std::string& name,
                        const std::vector<std::string>& arguments, const std::string& got) {
  static const std::vector<budgets::Entry> entries = budgets::read_folder(harness::installed_budgets());
  const harness::Case& subject = suites::case_named("special/" + name);
  const budgets::Budget budget = budget_for(subject.id, toolchain, entries);
  const Point point = parse_point(subject.signature, arguments);
  const Bits output = parse_value(subject.signature.result, got);
  return harness::certify(subject, budget, {&point, 1}, {&output, 1}).at(0).judgement.verdict;
}

TEST(SpecialLimits, HipsJnMayBeOnlyAsWrongAsItsRecurrenceMakesIt) {
  const budgets::Toolchain hip{"hip", "hipcc", {{"hip", "6.4"}}};
  // jn(2, 0.001) is 1.25e-7, jn(32, 23) is 8.6e-4, and jn(32, 1) is 8.8e-46.
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"2", "0.001"}, "0"), Verdict::known);
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"2", "0.001"}, "0.0005"), Verdict::fail);
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"32", "23"}, "0.01"), Verdict::fail);
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"32", "23"}, "nan"), Verdict::fail);
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"32", "1"}, "-2.5e35"), Verdict::known);
  EXPECT_EQ(special_verdict(hip, "libm/jn/f32", {"32", "1"}, "1"), Verdict::fail);
}

TEST(SpecialLimits, BoostsFailuresAreKnownOnlyWhereTheyWereSeen) {
  const auto on = [](const std::string& platform) {
    return budgets::Toolchain{platform, "", {{"boost", "1.91.0"}}};
  };
  EXPECT_EQ(special_verdict(on("host"), "boost/erf/f32", {"-0"}, "0"), Verdict::known);
  EXPECT_EQ(special_verdict(on("cuda"), "boost/erf/f32", {"-0"}, "0"), Verdict::known);
  EXPECT_EQ(special_verdict(on("hip"), "boost/erf/f32", {"-0"}, "0"), Verdict::fail);
}

}  // namespace
}  // namespace ulpgate::tests
