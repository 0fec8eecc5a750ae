// Which changes break a limit, and what a diff's answer says of them, on rows and results that are made up.
#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "reports/answer/answer.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

// The square roots of the 2048 f16 values from 1 to 4, which lie in two cells.
class BrokenRows : public Program {
 protected:
  // `steps(row)` says how far off an output is. A negative number makes it a NaN.
  void store(const std::string& name, const std::string& limits, const std::function<int(int)>& steps) const {
    std::string text;
    for (int row = 0; row < 2048; ++row) {
      const double x = row < 1024 ? 1 + row / 1024.0 : row / 512.0;
      const double got = (std::round(std::sqrt(x) * 1024) + steps(row)) / 1024;
      text += fmt::format("{:a},{:a}\n", x, steps(row) < 0 ? NAN : got);
    }
    write("rows.csv", text);
    const Outcome judged = ulpgate(fmt::format("judge sqrt f16 rows.csv --out {}.json {}", name, limits));
    ASSERT_LE(judged.status, 1) << judged.err;
  }

  // Expects the case to have this severity, and `--fail-on broken` to act on it.
  void expect_severity(const std::string& before, const std::string& after, const std::string& severity) {
    SCOPED_TRACE(before + " -> " + after);
    last = ulpgate(fmt::format("diff {}.json {}.json --fail-on broken --out diff.json", before, after));
    const bool fails = severity == "broken" || severity == "unproven";
    EXPECT_EQ(last.status, fails ? 1 : 0) << last.out << last.err;
    const nlohmann::json answer = nlohmann::json::parse(read_text(folder / "diff.json"))["answer"];
    for (const std::string list : {"broken", "unproven", "within_budget"})
      EXPECT_EQ(answer[list].size(), list == severity ? 1 : 0) << list << "\n" << last.out;
    EXPECT_THAT(ulpgate("render diff.json --format markdown").out,
                testing::StartsWith(fails ? "### ❌" : "### ✅"));
  }
};

TEST_F(BrokenRows, ATradeWithinBudgetIsNoBreakButStillFailsByDefault) {
  store("old", "--max-ulp 9", [](int row) { return row == 7 ? 8 : 0; });
  store("traded", "--max-ulp 9", [](int row) { return row == 1500 ? 3 : 0; });
  store("over", "--max-ulp 9", [](int row) { return row == 1500 ? 12 : 0; });
  expect_severity("old", "traded", "within_budget");
  EXPECT_THAT(last.out,
              testing::StartsWith("PASS: the bounds still hold in 1 case; 1 is worse within budget"));
  EXPECT_EQ(ulpgate("diff old.json traded.json").status, 1);
  expect_severity("old", "over", "broken");
  EXPECT_THAT(last.out, testing::StartsWith("FAIL: 1 of 1 case is newly broken"));
  expect_severity("over", "old", "within_budget");
}

TEST_F(BrokenRows, AWorseRowShowsTheFiguresThatGrewInEveryFormat) {
  store("old", "--max-ulp 99", [](int row) { return row == 7 ? 80 : 0; });
  store("new", "--max-ulp 99", [](int row) { return row == 1024 ? 3 : 0; });
  last = ulpgate("diff old.json new.json --out diff.json");
  EXPECT_THAT(last.out,
              testing::ContainsRegex("sqrt/f16  0\\.[0-9]+ ulp became 2\\.8[0-9]+ for x in \\[2, 4\\)"));
  EXPECT_THAT(ulpgate("render diff.json --format markdown").out,
              testing::ContainsRegex("\\| 0\\.[0-9]+ → 2\\.8[0-9]+ \\|"));
  EXPECT_THAT(ulpgate("render diff.json --format csv").out,
              testing::ContainsRegex(",within_budget,false,0\\.[0-9]+,2\\.8[0-9]+,"));
  for (const std::string format : {"markdown", "csv", "junit", "html"}) {
    EXPECT_THAT(ulpgate("render diff.json --format " + format).out,
                testing::HasSubstr("the bounds still hold in 1 case; 1 is worse within budget"));
  }
}

TEST_F(BrokenRows, AKnownFailureThatGrewIsBroken) {
  write_budgets("known.json", R"({"cases": "*", "max_ulp": 2},
                                 {"cases": "*", "known_failure": "it is off", "max_ulp": 500,
                                  "allow_mismatches": ["nan"]})");
  const auto store_known = [&](const std::string& name, const std::function<int(int)>& steps) {
    store(name, "--budgets known.json", steps);
  };
  const auto old = [](int row) { return row == 0 ? -1 : row == 1 ? 200 : row < 10 ? 20 : 0; };
  store_known("old", old);
  store_known("more", [&](int row) { return row == 10 ? 20 : old(row); });
  store_known("larger", [&](int row) { return row == 1 ? 220 : old(row); });
  store_known("under", [&](int row) { return row == 5 ? 100 : old(row); });
  store_known("elsewhere", [&](int row) { return row == 1500 ? 20 : row == 5 ? 0 : old(row); });
  store_known("moved", [&](int row) { return row == 0 ? 0 : row == 500 ? -1 : old(row); });
  store_known("beside", [&](int row) { return row == 500 ? 1 : old(row); });
  for (const char* grown : {"more", "larger", "under", "elsewhere", "moved"})
    expect_severity("old", grown, "broken");
  expect_severity("old", "beside", "within_budget");
  EXPECT_THAT(last.out, testing::HasSubstr("but for the known failures of 1"));
}

TEST_F(BrokenRows, AnOldFailureIsNoBreakButTheBoundsDoNotHold) {
  store("old", "--max-ulp 2", [](int row) { return row < 5 ? 20 : 0; });
  store("fewer", "--max-ulp 2", [](int row) { return row < 3 ? 20 : 0; });
  expect_severity("old", "fewer", "none");
  EXPECT_THAT(last.out, testing::HasSubstr("but 1 still fails"));
  EXPECT_THAT(last.out, testing::Not(testing::HasSubstr("still hold")));
  expect_severity("fewer", "old", "broken");
}

TEST_F(BrokenRows, WorseWithNoLimitIsNotWithinBudget) {
  write_budgets("half.json", R"({"cases": "*", "unbounded": true},
                                {"cases": "*", "range": {"x": [1, 2]}, "max_ulp": 9})");
  for (const std::string limits : {"", "--budgets half.json"}) {
    store("old", limits, [](int /*row*/) { return 0; });
    store("low", limits, [](int row) { return row == 7 ? 3 : 0; });
    store("high", limits, [](int row) { return row == 1500 ? 3 : 0; });
    expect_severity("old", "low", limits.empty() ? "unproven" : "within_budget");
    expect_severity("old", "high", "unproven");
    EXPECT_THAT(last.out, testing::Not(testing::HasSubstr("still hold")));
  }
}

TEST_F(BrokenRows, FailingItsBaselineBreaksNoLimit) {
  store("old", "--max-ulp 9", [](int /*row*/) { return 0; });
  store("new", "--max-ulp 9 --baseline old.json", [](int row) { return row == 7 ? 3 : 0; });
  ASSERT_EQ(results_in("new.json")["cases"][0]["status"], "fail");
  expect_severity("old", "new", "within_budget");
}

reports::CaseResult made_up_result(const std::string& id, reports::Status status) {
  reports::CaseResult result;
  result.id = id;
  result.status = status;
  result.digest = result.input_digest = "same";
  result.figures.inputs = status == reports::Status::error ? 0 : 100;
  result.figures.failed = status == reports::Status::fail ? 1 : 0;
  result.budget.emplace().limit.max_ulp = 2;
  return result;
}

reports::Diff made_up_diff(std::vector<reports::CaseResult> before, std::vector<reports::CaseResult> after) {
  std::array<reports::Report, 2> runs;
  runs[0].cases = std::move(before);
  runs[1].cases = std::move(after);
  for (reports::Report& run : runs) {
    run.complete = true;
    run.cases.push_back(made_up_result("sound", reports::Status::pass));
  }
  reports::Diff diff = reports::diff_of(runs[0], runs[1], 0);
  diff.fail_on_broken = true;
  return diff;
}

TEST(DiffAnswers, NeverSayThatTheBoundsHoldOfWhatWasNotCompared) {
  using reports::Status;
  const reports::CaseResult passed = made_up_result("a", Status::pass);
  const reports::CaseResult failed = made_up_result("a", Status::fail);
  const reports::CaseResult crashed = made_up_result("a", Status::error);
  const auto on_other_inputs = [](reports::CaseResult result) {
    result.input_digest = "other";
    return result;
  };
  for (const auto& [diff, is_green, words] : std::vector<std::tuple<reports::Diff, bool, std::string>>{
           {made_up_diff({passed}, {}), false, "1 was removed"},
           {made_up_diff({passed}, {crashed}), false, "1 of 2 cases is newly broken"},
           {made_up_diff({failed}, {crashed}), false, "1 of 2 cases is newly broken"},
           {made_up_diff({}, {failed}), false, "1 of 2 cases is newly broken"},
           {made_up_diff({crashed}, {failed}), false, "1 of 2 cases is newly broken"},
           {made_up_diff({passed}, {on_other_inputs(failed)}), false, "1 of 2 cases is newly broken"},
           {made_up_diff({failed}, {on_other_inputs(failed)}), false, "1 still fails and 1 is incomparable"},
           {made_up_diff({passed}, {on_other_inputs(passed)}), true, "1 is incomparable"},
           {made_up_diff({crashed}, {crashed}), true, "1 is still an error"},
           {made_up_diff({passed}, {failed}), true, "1 now fails with the same bits"}}) {
    const reports::DiffAnswer answer = reports::answer_of(diff);
    EXPECT_EQ(diff.is_green(), is_green) << words;
    EXPECT_THAT(answer.headline, testing::HasSubstr(words));
    EXPECT_FALSE(answer.bounds_hold) << words;
  }
  EXPECT_TRUE(reports::answer_of(made_up_diff({passed}, {passed})).bounds_hold);
}

}  // namespace
}  // namespace ulpgate::tests
