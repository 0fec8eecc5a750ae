// The gate, end to end, on sound kernels and on planted faults.
#include <gtest/gtest-spi.h>

#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Gate = Program;

TEST_F(Gate, NamesOneWrongOutputAmongAll2To32) {
  const std::string arguments = "elementwise/libm/sqrt/f32" + faulty_kernels();
  EXPECT_EQ(report_of(arguments, 0)["cases"][0]["exhaustive"], false);

  const json result = report_of(arguments + " --effort full", 1)["cases"][0];
  EXPECT_EQ(result["status"], "fail");
  EXPECT_EQ(result["inputs"], 4294967296);
  EXPECT_EQ(result["exhaustive"], true);
  EXPECT_EQ(result["failed"], 1);
  EXPECT_EQ(result["misrounded"], 1);
  EXPECT_EQ(result["max_steps"], 1);
  EXPECT_EQ(result["worst"][0]["args"], json{"0x1.234568p+77"});

  // The failure comes before the table, with a command that shows it again.
  EXPECT_LT(last.out.find("FAIL elementwise/libm/sqrt/f32"), last.out.find("status"));
  const std::size_t start = last.out.find("ulpgate eval");
  ASSERT_NE(start, std::string::npos);
  EXPECT_THAT(shell(last.out.substr(start, last.out.find('\n', start) - start)).out,
              HasSubstr("verdict   fail"));
}

TEST_F(Gate, TheHostPassesItsBudgets) {
  const json report = report_of("--backend host", 0);
  EXPECT_THAT(last.out, testing::StartsWith("backend host"));
  EXPECT_EQ(report["complete"], true);
  EXPECT_GT(report["summary"]["pass"], 150);
  EXPECT_EQ(report["cases"].size(), std::ranges::count(ulpgate("list").out, '\n'));
  for (const json& result : report["cases"]) {
    EXPECT_EQ(result["undecided"], 0) << result["id"];
    EXPECT_EQ(result["inputs"] > 0, result["status"] != "unsupported") << result["id"];
  }
}

TEST_F(Gate, DiagnosesEachPlantedFaultAndGoesOn) {
  const json report = report_of("--timeout 3 '*/libm/*'" + faulty_kernels(), 1);
  std::map<std::string, json> cases;
  for (const json& result : report["cases"]) cases[result["id"].get<std::string>().substr(17)] = result;
  EXPECT_EQ(cases["exp/f32"]["status"], "pass");
  EXPECT_EQ(cases["sin/f32"]["mismatches"], (json{{"zero_sign", 1}}));
  EXPECT_EQ(cases["floor/f32"]["mismatches"], (json{{"unwritten", 1}}));
  EXPECT_EQ(cases["ceil/f32"]["mismatches"], (json{{"overrun", 1}}));
  EXPECT_GT(cases["cos/f64"]["max_ulp"], 1e8);
  EXPECT_THAT(cases["tan/f32"]["reason"], HasSubstr("crashed"));
  EXPECT_THAT(cases["asin/f32"]["reason"], HasSubstr("timed out"));
  EXPECT_THAT(cases["acos/f32"]["reason"], HasSubstr("a planted launch failure"));
  EXPECT_EQ(report["summary"]["fail"], 6);
  EXPECT_EQ(report["summary"]["error"], 3);
}

TEST_F(Gate, AWrongScreenIsAnError) {
  const json result = report_of("elementwise/libm/sqrt/f32 --effort full" + faulty_screen(), 1)["cases"][0];
  EXPECT_EQ(result["status"], "error");
  EXPECT_THAT(result["reason"], HasSubstr("audit"));
}

TEST_F(Gate, AScreenFromAnotherReleaseGivesWayToTheInstalledOne) {
  const std::filesystem::path host = build_folder() / "backends/host";
  std::filesystem::create_directory(folder / "kept");
  std::filesystem::copy(host / "libm.so", folder / "kept");
  std::filesystem::copy(host / "probe.so", folder / "kept/screen.so");  // a module that names no protocol
  const json result = report_of("'*/libm/fmin/f32' --effort full --backend kept", 0)["cases"][0];
  EXPECT_GT(result["search"]["scanned"], 0);
}

// These need an error of some ulp, which Eigen's tanh has with any libm. glibc's rounds correctly from 2.41.
TEST_F(Gate, AUsersBudgetGoesOnTop) {
  write_budgets("strict.json", R"({"cases": "*/tanh/f32", "max_ulp": 1, "source": "ours \u001b[2J"})");
  EXPECT_EQ(report_of("'*/eigen/tanh/f32' --backend host --budgets strict.json",
                      1)["cases"][0]["budget"]["max_ulp"],
            1);
  EXPECT_EQ(last.out.find('\x1b'), std::string::npos);
  write_budgets("flush.json", R"({"cases": "*/libm/mul/f32", "max_steps": 0, "allow_ftz": true})");
  EXPECT_GT(report_of("'*/libm/mul/f32' --budgets flush.json" + faulty_kernels(), 0)["cases"][0]["flushed"],
            0);
}

TEST_F(Gate, AKnownFailureHidesNothingOutsideItsRegionOrCeiling) {
  const auto status_with = [&](const std::string& known, int exit) {
    write_budgets(
        "known.json",
        R"({"cases": "*/tanh/f32", "max_ulp": 1}, {"cases": "*/tanh/f32", "known_failure": "why", )" + known +
            "}");
    return report_of("'*/eigen/tanh/f32' --backend host --budgets known.json", exit)["cases"][0]["status"];
  };
  EXPECT_EQ(status_with(R"("max_ulp": 8)", 0), "known");
  EXPECT_EQ(status_with(R"("max_ulp": 1.1)", 1), "fail");
  EXPECT_EQ(status_with(R"("max_ulp": 8, "range": {"x": [0, "inf"]})", 1), "fail");
}

TEST_F(Gate, RequireFailsWhatDidNotRunOrHadNoBudget) {
  write_budgets("none.json", R"({"cases": "*/exp/f32", "unbounded": true})");
  const std::string arguments = "'*/libm/exp/f32' '*/libm/rcbrt/f32' --backend host --budgets none.json";
  const json summary = report_of(arguments, 0)["summary"];
  EXPECT_EQ(summary["measured"], 1);
  EXPECT_EQ(summary["unsupported"], 1);
  EXPECT_EQ(report_of(arguments + " --require '*'", 1)["summary"]["fail"], 2);
  EXPECT_EQ(report_of("'*/libm/rcbrt/f32' --backend host", 3)["summary"]["pass"], 0);
}

TEST_F(Gate, ADigestDependsOnTheSeedAndNotOnTheOtherCases) {
  const json alone = report_of("'*/libm/log/f64' --backend host", 0)["cases"][0]["digest"];
  EXPECT_EQ(report_of("'*/libm/exp/f64' '*/libm/log/f64' --backend host", 0)["cases"][1]["digest"], alone);
  EXPECT_NE(report_of("'*/libm/log/f64' --backend host --seed 1", 0)["cases"][0]["digest"], alone);
}

TEST_F(Gate, TheSchemaRefusesABrokenReport) {
  json report = report_of("'*/libm/exp/f32' --backend host", 0);
  report["cases"][0].erase("max_ulp");
  write("broken.json", report.dump());
  EXPECT_NONFATAL_FAILURE(expect_valid_report("broken.json"), "max_ulp");
}

}  // namespace
}  // namespace ulpgate::tests
