// A wrong truth must end as an error that names it, and not as a kernel's failure.
#include <gmock/gmock.h>

#include "gate/gated_run.hpp"
#include "harness/backend/installation.hpp"
#include "harness/outputs/judge_rows.hpp"
#include "harness/runner.hpp"
#include "references/composed.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::harness {
namespace {

// Between 2 and 3 its truth is twice what it should be, so a right kernel fails there.
constexpr references::Function wrong_lgamma{"lgamma", 1, [](const references::Question& question) {
                                              const double x = question.arguments[0];
                                              references::Truth truth = references::lgamma(x);
                                              if (x > 2 && x < 3) ++truth->exponent;
                                              return truth;
                                            }};

Case lgamma_case(const references::Function& function) {
  Case subject = suites::case_named("special/libm/lgamma/f32");
  subject.function = &function;
  return subject;
}

budgets::Budget ulp_budget(double max_ulp) {
  budgets::Budget budget;
  budget.entries.emplace_back().limit.max_ulp = max_ulp;
  return budget;
}

reports::CaseResult through_the_gate(const Case& subject, const reports::CaseResult& found) {
  gate::RunObserver silent;
  reports::CaseResult result = tests::decided(found);
  const reports::Report report{};
  gate::GatedRun({}, silent).decide(subject, result, {report, {}, {}});
  return result;
}

reports::CaseResult run_lgamma(const references::Function& function, const budgets::Budget& budget) {
  static const Backend backend(installed_backend("host"));
  Request request;
  request.budget = budget;
  const Case subject = lgamma_case(function);
  return through_the_gate(subject, Runner(backend).run(subject, request));
}

void expect_disagreement(const reports::CaseResult& result) {
  EXPECT_EQ(result.status, reports::Status::error);
  EXPECT_THAT(
      result.reason,
      testing::MatchesRegex("the references disagree on lgamma.0x1.*p.1.: .* gives .*, and Boost.Math .*"));
}

TEST(SecondOpinionOnACase, AWrongTruthIsAnErrorAndNotAFailure) {
  expect_disagreement(run_lgamma(wrong_lgamma, ulp_budget(1000)));
}

TEST(SecondOpinionOnACase, AKnownFailureIsAskedAboutOnceItFailsTheCase) {
  budgets::Budget budget = ulp_budget(1000);
  budgets::Entry& known = budget.entries.emplace_back();
  known.known_failure = "it seems to be half of what it should be";
  known.limit.max_ulp = 1e9;
  EXPECT_EQ(run_lgamma(wrong_lgamma, budget).status, reports::Status::known);
  known.max_share = 1e-6;
  expect_disagreement(run_lgamma(wrong_lgamma, budget));
}

TEST(SecondOpinionOnACase, ARealFailureStaysOne) {
  EXPECT_EQ(run_lgamma(references::function_named("lgamma"), ulp_budget(0.25)).status, reports::Status::fail);
}

// lgamma(2.5) in f32, correctly rounded.
class OneRightRow : public Rows {
 public:
  bool read(OutputRow& row) override {
    const Format format = format_of(Type::f32);
    row = {{round_to(format, 2.5)}, round_to(format, 0.2846828704729192)};
    return !std::exchange(was_read_, true);
  }
  std::string place_text(std::uint64_t /*place*/) const override { return "line 1"; }

 private:
  bool was_read_ = false;
};

TEST(SecondOpinionOnACase, OutputsFromAFileGetItToo) {
  OneRightRow row;
  const Case subject = lgamma_case(wrong_lgamma);
  const reports::CaseResult result = through_the_gate(subject, judge_rows(subject, ulp_budget(1), row));
  expect_disagreement(result);
  EXPECT_THAT(result.reason, testing::AllOf(testing::HasSubstr("gives 0.56936574094583"),
                                            testing::HasSubstr("Boost.Math 0.28468287047291")));
}

}  // namespace
}  // namespace ulpgate::harness
