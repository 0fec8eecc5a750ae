// The gate needs no worker: any function that runs an order will do.
#include <gmock/gmock.h>

#include "gate/user_checks.hpp"
#include "harness/compare/result_builder.hpp"

namespace ulpgate::tests {
namespace {

// Judges one output for the square root of 4.
reports::CaseResult judge_root_of_four(float got, const harness::Order& order) {
  const harness::Case subject = case_of(harness::Check::from(order.check));
  const budgets::Budget& budget = order.request.budget;
  harness::ResultBuilder builder(subject, budget);
  builder.add(harness::certify(subject, budget, std::vector<Point>{{bit_cast<std::uint32_t>(4.0F)}},
                               std::vector<Bits>{bit_cast<std::uint32_t>(got)})[0]);
  return builder.conclude();
}

std::pair<gate::RunOutcome, reports::Report> check_root(const gate::OrderRunner& runner) {
  gate::GateOptions options;
  options.limit.max_steps = 0;
  gate::RunObserver silent;
  const gate::UserChecks checks({{{"root(x)", "sqrt", "f32"}}}, "", options, silent);
  gate::Session session(options, {}, runner);
  const gate::RunOutcome outcome = checks.run(session);
  return {outcome, session.report};
}

TEST(InProcess, ACheckIsHeldToItsLimitAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const auto [right, passed] = check_root(std::bind_front(judge_root_of_four, 2.0F));
  const auto [wrong, failed] = check_root(std::bind_front(judge_root_of_four, 2.5F));
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(right, gate::RunOutcome::green);
  EXPECT_EQ(passed.cases.at(0).id, "check/user/sqrt/f32");
  EXPECT_EQ(passed.cases.at(0).status, reports::Status::pass);
  EXPECT_EQ(wrong, gate::RunOutcome::red);
  EXPECT_EQ(failed.cases.at(0).status, reports::Status::fail);
}

TEST(InProcess, AnInterruptedCheckIsNotGreen) {
  const auto [outcome, report] =
      check_root([](const harness::Order&) -> reports::CaseResult { throw harness::Interrupted(); });
  EXPECT_EQ(outcome, gate::RunOutcome::red);
  EXPECT_FALSE(report.complete);
}

}  // namespace
}  // namespace ulpgate::tests
