// Green means checked.
#include <gtest/gtest.h>

#include "reports/combine.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::tests {
namespace {

std::string_view status_with(std::uint64_t inputs, std::uint64_t reports::Figures::* counter,
                             std::uint64_t count) {
  reports::CaseResult result;
  result.budget.emplace().limit.max_ulp = 1;
  result.figures.inputs = inputs;
  result.figures.*counter = count;
  return name_of(decided(result).status);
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

reports::CaseResult with_failures(std::uint64_t failed) {
  reports::CaseResult result;
  result.budget.emplace().limit.max_ulp = 1;
  result.figures.inputs = 1000;
  result.figures.failed = failed;
  return result;
}

std::string in_words(const reports::CaseResult& result) {
  return std::string(name_of(result.status)) + ": " + result.reason;
}

TEST(Status, OnlyAFailureOutlastsWhatCouldNotBeRun) {
  using reports::NotRunCause;
  const reports::CaseResult busy = without_figures("", NotRunCause::fault, "busy");
  const reports::CaseResult lacking = without_figures("", NotRunCause::unsupported, "no such shape");
  EXPECT_EQ(in_words(decided(cut_short(with_failures(0), busy))), "error: busy");
  const reports::CaseResult clean = decided(cut_short(with_failures(0), lacking));
  EXPECT_EQ(in_words(clean), "unsupported: no such shape");
  EXPECT_FALSE(clean.ran());
  const reports::CaseResult failed = decided(cut_short(with_failures(2), lacking));
  EXPECT_EQ(in_words(failed), "fail: 2 of 1000 inputs break the budget");
  EXPECT_FALSE(failed.cause);
}

TEST(Status, TheGatesFactsAreAppliedOnceHoweverOftenItIsAsked) {
  const reports::GateFacts objection{"worse"};
  EXPECT_EQ(in_words(decided(decided(with_failures(2), objection), objection)),
            "fail: worse; 2 of 1000 inputs break the budget");
  EXPECT_EQ(in_words(decided(decided(with_failures(0), objection))), "pass: ");

  const reports::CaseResult lacking =
      decided(without_figures("", reports::NotRunCause::unsupported, "it is absent"));
  const reports::CaseResult named = decided(lacking, {.named_in_full = true});
  EXPECT_EQ(in_words(named), "fail: it was named in full, but it is absent");
  EXPECT_TRUE(named.named_but_unsupported);
  const reports::CaseResult required = decided(named, {.required = true, .named_in_full = true});
  EXPECT_EQ(in_words(required), "fail: required, but it is absent");
  EXPECT_FALSE(required.named_but_unsupported);
}

TEST(Status, ASecondPassIsNamedOnlyIfItChangesTheStatus) {
  const auto after = [](std::uint64_t first, std::uint64_t second) {
    reports::CaseResult result = with_failures(first);
    add_second_pass(result, with_failures(second), "again");
    return in_words(decided(result));
  };
  EXPECT_EQ(after(0, 3), "fail: again: 3 of 1000 inputs break the budget");
  EXPECT_EQ(after(2, 3), "fail: 3 of 1000 inputs break the budget");
}

TEST(Status, AFaultOfTheHarnessIsAnErrorWhateverTheFigures) {
  for (const std::uint64_t failed : {0, 2}) {
    reports::CaseResult result = with_failures(failed);
    result.observations.harness_fault = "it lost count";
    EXPECT_EQ(in_words(decided(result)), "error: it lost count");
  }
}

}  // namespace
}  // namespace ulpgate::tests
