// Several results, integer results and four arguments, as a user meets them.
#include "tests/limits/one_kernel.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;

class MoreFunctions : public OneKernel {
 protected:
  json expected_of(const std::string& arguments) const {
    return json::parse(ulpgate("truth --json " + arguments).out)["expected"];
  }

  // Whether `judge` takes the row, which is the arguments and then the result, as correctly rounded.
  bool is_right(const std::string& function_and_type, const std::string& row) const {
    write("row.csv", (function_and_type.starts_with("remquo") ? "x,y,result\n" : "x,result\n") + row + "\n");
    const Outcome outcome = ulpgate("judge " + function_and_type + " row.csv --max-steps 0");
    EXPECT_LE(outcome.status, 1) << outcome.err;
    return outcome.status == 0;
  }
};

TEST_F(MoreFunctions, TruthListsSeveralResultsInTheOrderOfC) {
  EXPECT_EQ(expected_of("frexp f32 12"), json({"0x1.8p-1", "0x1p+2"}));
  EXPECT_EQ(expected_of("modf f64 -2"), json({"-0x0p+0", "-0x1p+1"}));
  EXPECT_EQ(expected_of("remquo f32 -7 2"), json({"0x1p+0", "-0x1p+2"}));
  EXPECT_EQ(expected_of("sincospi f32 0.5"), json({"0x1p+0", "0x0p+0"}));
  EXPECT_EQ(expected_of("sincos f32 0"), json({"0x0p+0", "0x1p+0"}));
  write("row.csv", "12,4\n");
  expect_refusal("judge frexp f32 row.csv", 2, {"two results", "frexp_exponent"});
}

TEST_F(MoreFunctions, TruthTakesAnOrderFirstAndUpToFourArguments) {
  EXPECT_EQ(expected_of("jn f32 1 2.5"), expected_of("j1 f32 2.5"));
  EXPECT_EQ(expected_of("yn f64 0 2.5"), expected_of("y0 f64 2.5"));
  EXPECT_EQ(expected_of("jn f32 -101 1e30"), expected_of("jn f32 101 -1e30"));
  EXPECT_EQ(expected_of("yn f32 -100 3000"), expected_of("yn f32 100 3000"));
  expect_refusal("truth jn f32 2.5 1", 2, {"2.5"});
  EXPECT_EQ(expected_of("norm4d f32 1 2 2 4"), "0x1.4p+2");
  EXPECT_EQ(expected_of("rnorm4d f64 1 1 1 1"), "0x1p-1");
  EXPECT_EQ(expected_of("norm3d f32 nan -inf 1"), "inf");
  EXPECT_EQ(expected_of("rhypot f32 nan inf"), "0x0p+0");
  EXPECT_EQ(expected_of("rhypot f32 -0 0"), "inf");
}

TEST_F(MoreFunctions, JudgeAcceptsWhatCLeavesOpen) {
  EXPECT_TRUE(is_right("lrint f64", "1e30,-9223372036854775808"));
  EXPECT_TRUE(is_right("llround f32", "nan,-9223372036854775808"));
  EXPECT_TRUE(is_right("lround f32", "inf,1234567890123456789"));
  EXPECT_TRUE(is_right("ilogb f32", "0,-2147483647\ninf,2147483647"));
  EXPECT_TRUE(is_right("remquo_quotient f32", "1e9,3,333333333"));
  EXPECT_TRUE(is_right("frexp_exponent f32", "inf,-1"));
  EXPECT_TRUE(is_right("ilogb f64", "0,-2147483647\n0,-2147483648\nnan,2147483647\nnan,-2147483648"));
  EXPECT_TRUE(is_right("remquo_quotient f64", "-43,1,-3\n-43,1,-43\n-43,1,-11\n16,1,8\n16,1,0\n1,0,77"));
}

TEST_F(MoreFunctions, JudgeHoldsEverythingElseExactly) {
  EXPECT_FALSE(is_right("lrint f64", "2.5,3"));
  EXPECT_FALSE(is_right("lrint f32", "16777216,16777217"));
  EXPECT_FALSE(is_right("lrint f32", "0x1p60,1152921504606846977"));
  EXPECT_FALSE(is_right("lround f64", "-0x1p63,0"));
  EXPECT_FALSE(is_right("frexp_exponent f32", "0,1"));
  EXPECT_TRUE(
      is_right("llogb f64", "0,-9223372036854775807\nnan,9223372036854775807\ninf,9223372036854775807"));
  EXPECT_FALSE(is_right("llogb f64", "inf,2147483647"));
  EXPECT_FALSE(is_right("llogb f64", "0,9223372036854775807"));
  EXPECT_FALSE(is_right("ilogb f64", "0,2147483647"));
  EXPECT_FALSE(is_right("ilogb f64", "inf,-2147483648"));
  EXPECT_FALSE(is_right("ilogb f64", "nan,0"));
  for (const char* row : {"-43,1,3", "-43,1,5", "-43,1,-7", "16,1,-8", "1,inf,1"})
    EXPECT_FALSE(is_right("remquo_quotient f64", row)) << row;
}

TEST_F(MoreFunctions, CheckTakesAnOrderAndFourArgumentsAndAnIntegerResult) {
  write("checks.json", R"json({"schema": "ulpgate.checks/1", "checks": [
      {"name": "order", "expr": "jn(x, y)", "truth": "jn", "type": "f32", "range": "finite", "max_ulp": 1},
      {"name": "four", "expr": "hypot(hypot(1.0 * x, y), hypot(1.0 * z, w))", "truth": "norm4d", "type": "f32",
       "range": "finite", "max_ulp": 1},
      {"name": "integer", "expr": "lrintf(x)", "truth": "lrint", "type": "f32", "max_ulp": 0},
      {"name": "wrong", "expr": "lrintf(x) + (x == 0x1p24f)", "truth": "lrint", "type": "f32", "max_ulp": 0}]})json");
  last = ulpgate("check checks.json --platform host --cache cache --effort quick --out r.json");
  ASSERT_EQ(last.status, 1) << last.err;
  const json report = results_in("r.json");
  std::vector<std::string> statuses;
  for (const json& each : report["cases"]) statuses.push_back(each["status"]);
  EXPECT_THAT(statuses, testing::ElementsAre("pass", "pass", "pass", "fail")) << last.out;
}

TEST_F(MoreFunctions, AShippedIntegerCaseFailsOnlyWhereCFixesTheResult) {
  const std::string id = "elementwise/libm/lround/f32";
  make_kernel(id, "float", "float", "fabsf(x) <= 0x1p63f ? roundf(x) + 0.0f : 7");
  EXPECT_NE(run_kernel(0)["status"], "fail");
  // Adding a half rounds, and so is wrong just under 0.5 and at large odd numbers.
  make_kernel(id, "float", "float", "fabsf(x) <= 0x1p63f ? truncf(x + copysignf(0.5f, x)) + 0.0f : 7");
  EXPECT_EQ(run_kernel(1)["status"], "fail");
}

}  // namespace
}  // namespace ulpgate::tests
