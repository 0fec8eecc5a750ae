// What a run prints: its summary, its verdict, its rows, and its signs of life.
#include <future>
#include <sstream>

#include "cli/progress_log.hpp"
#include "reports/wrapping.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class TerminalOutput : public Program {
 protected:
  // The host lacks cuDNN, so these are hundreds of cases that take no time.
  const std::string many =
      "run --backend host 'elementwise/libm/exp*/f32' 'convolution/dnn/*' --skip '*/exp[12]*m1/*'";

  std::string printed(const std::string& arguments, int status) {
    last = ulpgate(arguments);
    EXPECT_EQ(last.status, status) << arguments << "\n" << last.out << last.err;
    return last.out;
  }

  static void expect_to_fit(const std::string& text, std::size_t most_lines) {
    std::istringstream lines(text);
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line); ++count)
      EXPECT_TRUE(line.size() <= 120 || line.starts_with("  ulpgate ")) << line;
    EXPECT_LE(count, most_lines) << text;
  }
};

TEST_F(TerminalOutput, ManyCasesGetASummaryThatEndsWithTheVerdictAndTheTotals) {
  const std::string text = printed(many + " --out r.json", 0);
  expect_to_fit(text, 60);
  const std::string absent = results_in("r.json")["summary"]["unsupported"].dump();
  EXPECT_THAT(text, ContainsRegex("\nconvolution/dnn +0 +0 +0 +0 +" + absent + " +0 +0\n"));
  EXPECT_THAT(text, ContainsRegex("\nelementwise/libm +4 +0 +0 +0 +0 +0 +[0-9]{5}\n"));
  EXPECT_THAT(text, HasSubstr(absent + " unsupported: this host backend has no cuDNN"));
  EXPECT_THAT(text, ContainsRegex(
                        "\nPASS: no failure in 4 cases\n  cases not fully checked: " + absent +
                        " unsupported, 4 tried on a sample of inputs\n4 pass, 0 fail, 0 known, 0 measured, " +
                        absent + " unsupported, 0 error; [0-9]+ outputs judged in [0-9.]+ s\n$"));
  const auto has_rows = HasSubstr("\npass    elementwise/libm/exp2/f32");
  EXPECT_THAT(text, Not(has_rows));
  EXPECT_THAT(printed(many + " --all", 0), has_rows);
  EXPECT_THAT(printed("merge r.json", 0), Not(has_rows));
  EXPECT_THAT(printed("merge r.json --all", 0), has_rows);
}

TEST_F(TerminalOutput, TheSummaryBeginsAtOneHundredAndOneCases) {
  const auto with = [&](int count) {
    return printed(
        "run --backend host elementwise/libm/exp/f32 $(ulpgate list '*/dnn/*' | sed 's/^c/?/' | head -n " +
            std::to_string(count - 1) + ")",
        0);
  };
  EXPECT_THAT(with(100), Not(HasSubstr("suite/library")));
  EXPECT_THAT(with(101), HasSubstr("suite/library"));
}

TEST_F(TerminalOutput, FailuresAreShownInFullOrListedOrCountedAsTheyGrow) {
  write_budgets("tight.json", R"({"cases": "*/libm/expm1/f32", "max_ulp": 0.01, "source": ")" +
                                  std::string(300, 's') + R"("})");
  const std::string one = printed(many + " --budgets tight.json", 1);
  expect_to_fit(one, 60);
  EXPECT_THAT(one, HasSubstr("\n  ulpgate eval elementwise/libm/expm1/f32 "));
  EXPECT_THAT(one, HasSubstr("\nFAIL: 1 of 4 cases failed\n"));
  EXPECT_THAT(one, Not(HasSubstr("PASS")));

  const std::string dozen = printed(many + " --require '*/dnn/forward/*/gemm/*' --out r.json", 1);
  const nlohmann::json report = results_in("r.json");
  ASSERT_GT(report["summary"]["fail"], 8);
  for (const nlohmann::json& each : report["cases"]) {
    const std::string heading = "FAIL " + each["id"].get<std::string>() + ": required";
    EXPECT_EQ(dozen.find(heading) != std::string::npos, each["status"] == "fail") << heading;
  }

  const std::string hundreds = printed(many + " --require '*/dnn/*'", 1);
  expect_to_fit(hundreds, 60);
  EXPECT_THAT(hundreds,
              ContainsRegex("more cases failed, by operation:\n  convolution/dnn: [a-z_]+\\([0-9]+\\)"));
}

TEST_F(TerminalOutput, OnlyWhatKeptALimitIsSaidToPass) {
  write("good.csv", "x,y\n0,1\n1,0x1.5bf0a8p+1\n");
  write("nan.csv", "x,y\n0,nan\n");
  EXPECT_THAT(printed("judge exp f32 good.csv", 0), AllOf(HasSubstr("\nMEASURED: "), Not(HasSubstr("PASS"))));
  EXPECT_THAT(printed("judge exp f32 good.csv --allow-ftz", 0), Not(HasSubstr("PASS")));
  EXPECT_THAT(printed("judge exp f32 good.csv --max-ulp 1", 0), HasSubstr("\nPASS: no failure in 1 case\n"));
  EXPECT_THAT(printed("judge exp f32 nan.csv", 1), HasSubstr("\nFAIL: 1 of 1 case failed\n"));
  EXPECT_THAT(printed("run --backend host '*/dnn/*'", 3), HasSubstr("\nFAIL: nothing ran\n"));
  EXPECT_THAT(printed("run --backend host '*/dnn/*' --shard 1/2", 3), Not(HasSubstr("PASS")));
}

TEST_F(TerminalOutput, TheVerdictCountsWhatItDoesNotVouchFor) {
  write("rows.csv", "x,y\n0,7\n1,1\n2,1\n4,9\n8,9\n16,5\n");
  write_budgets("b.json", R"({"cases": "judge/*", "max_ulp": 1},
      {"cases": "judge/*", "range": {"x": [4, 8]}, "unbounded": true},
      {"cases": "judge/*", "range": {"x": [16, 16]}, "max_abs": 9, "known_failure": "it is old"})");
  EXPECT_THAT(printed("judge x/x f32 rows.csv --budgets b.json", 0),
              AllOf(HasSubstr("PASS: no new failure in 1 case\n"),
                    HasSubstr("cases excused: 1 with known failures\n"),
                    HasSubstr("inputs not held to a limit: 1 not judged, 2 with no bound\n")));
}

TEST_F(TerminalOutput, ARowSaysWhichRegionItsErrorIsFrom) {
  write("rows.csv", "x,y\n1,1\n4,4.5\n");
  const auto with = [&](const std::string& limit) {
    write_budgets(
        "b.json",
        R"({"cases": "judge/*", "max_ulp": 1}, {"cases": "judge/*", "range": {"x": [4, 8]}, )" + limit + "}");
    return printed("judge x+0 f32 rows.csv --budgets b.json", 0);
  };
  EXPECT_THAT(with(R"("max_abs": 1)"),
              ContainsRegex("\npass [^\n]* 0.5 abs +by region +0x1p\\+2 +in the region x in"));
  EXPECT_THAT(with(R"("unbounded": true)"),
              ContainsRegex("\npass [^\n]* 1.049e\\+06 [^\n]*where there is no bound\n"));
}

TEST_F(TerminalOutput, ARowShowsTheErrorByWhichItsCasePasses) {
  // The first row is 2^-40 off, which is 2^23 ulp. The second is 1 ulp off, which is 1024.
  write("small.csv", "x,y\n0x1p-40,0x1p-39\n");
  write("both.csv", "x,y\n0x1p-40,0x1p-39\n0x1p+33,0x1.000002p+33\n");
  const std::string row = "\npass +judge/file/[^ ]+ +[12] +";
  EXPECT_THAT(printed("judge x+0 f32 small.csv --max-abs 1e-9", 0),
              ContainsRegex(row + "9.09e-13 abs +1e-09 abs +0x1p-40\n"));
  EXPECT_THAT(printed("judge x+0 f32 both.csv --max-rel 2", 0),
              ContainsRegex(row + "1 rel +2 rel +0x1p-40\n"));
  EXPECT_THAT(printed("judge x+0 f32 both.csv --max-ulp 1 --max-abs 1e-9", 0),
              ContainsRegex(row + "9.09e-13 abs [^\n]*at the input with the most ulps\n"));
  EXPECT_THAT(printed("judge x+0 f32 small.csv --max-ulp 1e7 --max-abs 1e-9", 0),
              ContainsRegex(row + "8.389e\\+06 "));
}

TEST(Wrapping, LosesNothingAndCutsNoCharacter) {
  std::string accents = "x";
  for (int i = 0; i < 100; ++i) accents += "é";
  EXPECT_EQ(reports::wrap_lines(accents), accents.substr(0, 119) + "\n      " + accents.substr(119) + "\n");
  const std::string full(120, 'a');
  EXPECT_EQ(reports::wrap_lines(full + " b c\n\nd\n"), full + "\n      b c\n\nd\n");
  EXPECT_EQ(reports::at_most_lines("a\nb\nc\n", 3), "a\nb\nc\n");
  EXPECT_EQ(reports::at_most_lines("a\nb\nc\nd\n", 3), "a\nb\n  and 2 more lines\n");
}

TEST(ProgressLog, GoesOnWritingDuringOneStep) {
  std::vector<std::string> lines;
  std::promise<void> third_line;
  {
    cli::ProgressLog log(std::chrono::milliseconds(1), [&](const std::string& line) {
      lines.push_back(line);
      if (lines.size() == 3) third_line.set_value();
    });
    log.set_activity("compiling");
    third_line.get_future().wait();
  }
  EXPECT_THAT(lines, testing::Each(testing::MatchesRegex("\\[[0-9]+ s\\] compiling\n")));
}

}  // namespace
}  // namespace ulpgate::tests
