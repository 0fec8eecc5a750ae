// `ulpgate table` as a user runs it.
#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class TableCommand : public Program {
 protected:
  static std::string fixture(const std::string& name) {
    return shell_word(ULPGATE_SOURCE_DIR "/tests/fixtures/" + name);
  }
};

TEST_F(TableCommand, GivesTheFiguresOfARun) {
  const nlohmann::json report =
      report_of("--backend host elementwise/libm/exp/f32 elementwise/libm/log/f32 '*/libm/rcbrt/f32'", 0);
  write("run.json", report.dump());
  const Outcome outcome = ulpgate("table run.json --cases '*/exp/*' --cases '*/rcbrt/*'");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("| `expf` | f32 |"));
  EXPECT_THAT(outcome.out, HasSubstr("| unsupported ["));
  EXPECT_THAT(outcome.out, Not(HasSubstr("logf")));

  ASSERT_EQ(ulpgate("table run.json run.json --format csv --out table.csv").status, 0);
  const Outcome read =
      shell(shell_word(ULPGATE_PYTHON) +
            " -c 'import csv, json; print(json.dumps(list(csv.DictReader(open(\"table.csv\")))))'");
  const nlohmann::json row = nlohmann::json::parse(read.out).at(0);
  const auto exp =
      std::ranges::find(report["cases"], "elementwise/libm/exp/f32",
                        [](const nlohmann::json& each) { return each["id"].get<std::string>(); });
  EXPECT_EQ(row["function"], "expf");
  EXPECT_EQ(std::stod(row["B_max_ulp"].get<std::string>()), exp->at("max_ulp").get<double>());
  EXPECT_EQ(row["A_all_inputs_tried"], "false");
}

// The worst inputs of log in ulp are beside its zero, where the absolute error is least.
TEST_F(TableCommand, HasTheInputOfTheWorstAbsoluteOrRelativeError) {
  write_budgets("own.json",
                R"({"cases": "*/libm/log/f32", "max_abs": 1}, {"cases": "*/libm/exp/f32", "max_rel": 2})");
  ASSERT_EQ(ulpgate("run --backend host '*/libm/log/f32' '*/libm/exp/f32' --budgets own.json --out run.json")
                .status,
            0);
  const std::string text = ulpgate("table run.json").out;
  EXPECT_THAT(text, HasSubstr(" abs | `"));
  EXPECT_THAT(text, HasSubstr(" rel | `"));
}

TEST_F(TableCommand, TakesTheReportsOfTheRelease) {
  for (const char* format : {"markdown", "html", "latex"}) {
    const Outcome outcome = ulpgate(fmt::format("table {} {} --format {}", fixture("report-0.1.0.json"),
                                                fixture("baseline-0.1.0.json"), format));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const char* text : {"tanhf", "fdimf", "FAIL", "unsupported", "not run", "The report has no date"})
      EXPECT_THAT(outcome.out, HasSubstr(text)) << format;
  }
}

TEST_F(TableCommand, RefusesBadInputAndLosesNothing) {
  const std::string stored = read_text(ULPGATE_SOURCE_DIR "/tests/fixtures/report-0.1.0.json");
  write("a.json", stored);
  write("b.json", stored);
  write("table.md", "kept");
  expect_refusal("table a.json b.json --out ./b.json", 2, {"would overwrite", "b.json"});
  expect_refusal("table a.json --format pdf --out table.md", 2, {"pdf"});
  expect_refusal("table a.json --cases '*/sine/*' --out table.md", 2, {"*/sine/*", "nearest"});
  expect_refusal("table a.json missing.json --out table.md", 2, {"missing.json"});
  EXPECT_EQ(read_text(folder / "b.json"), stored);
  EXPECT_EQ(read_text(folder / "table.md"), "kept");
}

}  // namespace
}  // namespace ulpgate::tests
