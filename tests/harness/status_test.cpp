// Green means checked.
#include "reports/status.hpp"

#include <gtest/gtest.h>

namespace ulpgate::harness {
namespace {

std::string_view status_with(std::uint64_t inputs, std::uint64_t reports::Figures::* counter,
                             std::uint64_t count) {
  reports::Case result;
  result.budget.emplace().limit.max_ulp = 1;
  result.figures.inputs = inputs;
  result.figures.*counter = count;
  decide_status(result);
  return name_of(result.status);
}

TEST(Status, OnlyAJudgedAndBoundedCasePasses) {
  using reports::Figures;
  EXPECT_EQ(status_with(1000, &Figures::failed, 0), "pass");
  EXPECT_EQ(status_with(0, &Figures::failed, 0), "error");
  EXPECT_EQ(status_with(1000, &Figures::failed, 1), "fail");
  EXPECT_EQ(status_with(1000, &Figures::known, 1), "known");
  EXPECT_EQ(status_with(1000, &Figures::unbounded, 1000), "measured");
  EXPECT_EQ(status_with(1000, &Figures::undecided, 1), "measured");
  EXPECT_EQ(status_with(1000, &Figures::undecided, 10), "measured");
  EXPECT_EQ(status_with(1000, &Figures::undecided, 11), "error");
}

}  // namespace
}  // namespace ulpgate::harness
