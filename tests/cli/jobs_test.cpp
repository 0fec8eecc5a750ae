// `run --jobs`: several cases at once must give what one at a time gives.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using Jobs = Program;

TEST_F(Jobs, GiveTheSameReportInTheSameOrder) {
  const std::string cases =
      "'elementwise/libm/a*' 'special/libm/*/f64' 'reduction/eigen/sum/f32/*' --backend host";
  ASSERT_EQ(ulpgate("run " + cases + " --jobs 1 --out one.json").status, 0);
  ASSERT_EQ(ulpgate("run " + cases + " --jobs 3 --baseline one.json").status, 0);
  ASSERT_EQ(ulpgate("run " + cases + " --jobs 3 --out three.json").status, 0);
  EXPECT_EQ(results_in("three.json"), results_in("one.json"));
  expect_refusal("run --jobs 0", 2, {"--jobs", "from 1"});
}

TEST_F(Jobs, ACrashOrAHangCostsOnlyItsOwnCase) {
  const nlohmann::json report = report_of(
      "elementwise/libm/asin/f32 elementwise/libm/tan/f32 elementwise/libm/floor/f32 --jobs 3 --timeout 1 " +
          faulty_kernels(),
      1);
  std::map<std::string, std::string> statuses;
  for (const nlohmann::json& each : report["cases"]) statuses[each["id"]] = each["status"];
  EXPECT_EQ(statuses["elementwise/libm/asin/f32"], "error");
  EXPECT_EQ(statuses["elementwise/libm/tan/f32"], "error");
  EXPECT_EQ(statuses["elementwise/libm/floor/f32"], "fail");
}

}  // namespace
}  // namespace ulpgate::tests
