// What holds for all the shipped budgets.
#include <gmock/gmock.h>

#include "budgets/budget.hpp"
#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::budgets {
namespace {

const std::vector<Entry>& shipped_entries() {
  static const std::vector<Entry> entries = read_folder(harness::installed_budgets());
  return entries;
}

TEST(Shipped, EveryCaseHasALimitOnABackendThatNamesNoLibrary) {
  for (const char* platform : {"host", "cuda", "hip"}) {
    for (const harness::Case& each : suites::catalogue()) {
      const Budget budget = budget_for(each.id, {platform, "", {}}, shipped_entries());
      ASSERT_FALSE(budget.entries.empty()) << each.id;
      const Entry& lowest = budget.entries.front();
      EXPECT_TRUE(lowest.ranges.empty() && !lowest.is_known_failure()) << each.id;
      if (lowest.basis == Basis::floor && each.signature.arity != 0) {
        EXPECT_EQ(lowest.limit.max_nearby_ulp, floor_in_ulps(format_of(each.signature.result))) << each.id;
      }
    }
  }
}

TEST(Shipped, NoObservedLimitIsLooserThanTheFloor) {
  int observed = 0;
  for (const Entry& entry : shipped_entries()) {
    if (entry.basis != Basis::observed) continue;
    ++observed;
    EXPECT_FALSE(entry.libraries.empty()) << entry.origin;
    for (const harness::Case* each : suites::select(entry.cases)) {
      EXPECT_LE(std::max(entry.limit.max_ulp, entry.limit.max_nearby_ulp),
                floor_in_ulps(format_of(each->signature.result)))
          << each->id;
    }
  }
  EXPECT_GT(observed, 0);
}

TEST(Shipped, EveryKnownFailureHasAShareAndVersions) {
  for (const Entry& entry : shipped_entries()) {
    if (!entry.is_known_failure()) continue;
    EXPECT_TRUE(entry.max_share) << entry.origin;
    ASSERT_EQ(entry.libraries.size(), 1U) << entry.origin;
    const Versions& versions = entry.libraries.begin()->second;
    EXPECT_FALSE(versions.from.empty() || versions.before.empty()) << entry.origin;
    EXPECT_TRUE(!entry.limit.allows(Mismatch::range) || entry.limit.is_bounded()) << entry.origin;
  }
}

TEST(Shipped, AFunctionThatForwardsHasTheVendorsBudgetAndKnownFailures) {
  const Toolchain gpu{"cuda", "nvcc", {{"cuda", "13.0"}, {"eigen", "3.4.0"}}};
  const auto terms = [&](const std::string& id) {
    std::vector<std::string> texts;
    for (const Entry& entry : budget_for(id, gpu, shipped_entries()).entries)
      texts.push_back(describe(entry.ranges) + describe_terms(entry) + entry.known_failure);
    return texts;
  };
  EXPECT_THAT(terms("elementwise/eigen/exp/f32/scalar"), testing::ElementsAre("2 steps"));
  EXPECT_THAT(terms("packet/eigen/plog/f64"), testing::ElementsAre("1 step"));
  EXPECT_THAT(terms("special/eigen/lgamma/f64/lengths"), testing::SizeIs(3));
  EXPECT_EQ(terms("special/eigen/lgamma/f64/lengths"), terms("special/libm/lgamma/f64"));
}

}  // namespace
}  // namespace ulpgate::budgets
