// Kernels that are wrong only at infinite or NaN arguments, and --range=finite.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

class FiniteRange : public Program {
 protected:
  // The cases' reasons, by their ids.
  std::map<std::string, std::string> reasons_of(const std::string& command, int status) {
    last = ulpgate(command + " --out report.json");
    EXPECT_EQ(last.status, status) << command << "\n" << last.out << last.err;
    const nlohmann::json report = nlohmann::json::parse(read_text(folder / "report.json"));
    std::map<std::string, std::string> reasons;
    for (const nlohmann::json& each : report["cases"]) {
      if (each["status"] != "pass") reasons[each["id"]] = each["reason"];
    }
    return reasons;
  }
};

TEST_F(FiniteRange, IsOfferedToACheckThatFailsNowhereElse) {
  write("checks.json", R"json({"schema": "ulpgate.checks/1", "checks": [
    {"name": "edge", "expr": "x / (1 + exp(-double(x)))", "truth": "silu", "type": "f16", "max_ulp": 0.51},
    {"name": "finite", "expr": "x / (1 + exp(-double(x)))", "truth": "silu", "type": "f16", "range": "finite", "max_ulp": 0.51},
    {"name": "domain", "expr": "x >= 0 ? sqrtf(x) : 7.f", "truth": "sqrt(x)", "type": "f16", "max_ulp": 0.51},
    {"name": "second", "expr": "x + (y - y)", "truth": "x + 0 * isnan(y)", "type": "f16", "range": "x=1:1", "max_ulp": 0},
    {"name": "listed", "expr": "x + (y - y)", "truth": "x + 0 * isnan(y)", "type": "f16", "range": "x=1:1,y=finite", "max_ulp": 0}]})json");
  const auto offer = testing::HasSubstr("--range=finite");
  EXPECT_THAT(reasons_of("check --platform host --cache cache checks.json", 1),
              testing::ElementsAre(testing::Pair("check/user/domain/f16", testing::Not(offer)),
                                   testing::Pair("check/user/edge/f16", offer),
                                   testing::Pair("check/user/second/f16", offer)));
  EXPECT_THAT(last.out, offer);
}

TEST_F(FiniteRange, ChoosesTheRowsOfAFile) {
  write("rows.csv", "0,0\n-inf,nan\nnan,42\n");
  const std::string command = "judge silu f32 rows.csv --max-ulp 1";
  EXPECT_THAT(reasons_of(command, 1)["judge/file/silu/f32"], testing::HasSubstr("--range=finite"));
  EXPECT_THAT(reasons_of(command + " --range=finite", 0), testing::IsEmpty());
  expect_valid_report("report.json");
  shell("cp report.json baseline.json");
  reasons_of(command + " --range=0:1 --baseline baseline.json", 1);
  EXPECT_THAT(last.out, testing::HasSubstr("its truth or its range is another"));
  reasons_of(command + " --range=1:2", 1);

  write("rows.csv", "0,2\n-inf,nan\n");
  EXPECT_THAT(reasons_of(command, 1)["judge/file/silu/f32"], testing::Not(testing::HasSubstr("--range")));
  reasons_of(command + " --range=finite", 1);
  write("scaled.csv", "3,2,12\ninf,1,0\n");
  reasons_of("judge ldexp f32 scaled.csv --max-ulp 0 --range=finite", 0);
}

TEST_F(FiniteRange, IsNotNeededByTheExamples) {
  EXPECT_THAT(reasons_of("check --platform host --cache cache --effort quick '" ULPGATE_SOURCE_DIR
                         "/examples/checks.json'",
                         0),
              testing::IsEmpty());
}

}  // namespace
}  // namespace ulpgate::tests
