// The limits that users give their own kernels, and what happens where one cannot be tried.
#include <fmt/format.h>

#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

class OwnLimits : public Program {
 protected:
  int judge(const std::string& function, const std::string& rows, const std::string& options) {
    write("rows.csv", rows);
    last = ulpgate(fmt::format("judge {} rows.csv {} --out r.json", function, options));
    return last.status;
  }
  int check(const std::string& arguments) {
    last = ulpgate("check --platform host --cache cache --out r.json " + arguments);
    return last.status;
  }
  nlohmann::json result() const { return results_in("r.json")["cases"][0]; }
};

TEST_F(OwnLimits, StepsAndRelativeErrors) {
  EXPECT_EQ(judge("div f32", "180,180,0.99999994\n", "--max-ulp 0.5"), 0);
  EXPECT_EQ(judge("div f32", "180,180,0.99999994\n", "--max-steps 0"), 1);
  EXPECT_EQ(judge("div f32", "180,180,0.99999994\n", "--max-steps 1"), 0);
  EXPECT_EQ(judge("div f32", "180,180,1.5\n", "--max-rel 0.6"), 0);
  EXPECT_EQ(judge("div f32", "180,180,1.5\n", "--max-rel 0.4"), 1);
  EXPECT_EQ(judge("div f32", "180,180,1.5\n", "--max-steps 0.5"), 2);
}

TEST_F(OwnLimits, AnAbsoluteErrorIsRightBelowTheTruthsLastBit) {
  EXPECT_EQ(judge("silu f32", "0x1p100,0x1p100\n", "--max-abs 1e-5"), 0) << last.out;
  EXPECT_LT(result()["max_abs"], 1e-300);
  EXPECT_EQ(judge("hypot f64", "0x1p200,0x1p90,0x1p200\n", "--max-abs 1e-6"), 0) << last.out;
  EXPECT_EQ(judge("hypot f64", "0x1p200,0x1p90,0x1p200\n", "--max-abs 1e-7"), 1);
  EXPECT_DOUBLE_EQ(result()["max_abs"].get<double>(), 0x1p-21);
  EXPECT_EQ(judge("add f64", "0x1p1000,-1,0x1p1000\n", "--max-abs 0.5"), 1);
  EXPECT_EQ(result()["max_abs"], 1);

  const std::string swept = "--type f32 --expr x --range=0x1p100:0x1p101 --max-abs 1e-5 --truth ";
  EXPECT_EQ(check(swept + "silu"), 0) << last.out;
  EXPECT_EQ(result()["exhaustive"], true);
  EXPECT_EQ(check(swept + "'x + 0.001'"), 1) << last.out;
  EXPECT_EQ(result()["status"], "fail");
}

TEST_F(OwnLimits, WhatWasNotJudgedIsRedOnlyUnderALimit) {
  const std::string rows = "2,3,0.5,0.6875\n10,1e157,1e-159,0.9\n";
  EXPECT_EQ(judge("betainc f64", rows, ""), 0);
  EXPECT_EQ(judge("betainc f64", rows, "--max-ulp 4"), 1);
  EXPECT_THAT(last.out, HasSubstr("1 of 2 inputs are out of the reference's reach"));
  EXPECT_THAT(last.out, HasSubstr("with x from 10 to 10; leave them out"));
  expect_valid_report("r.json");
  write_budgets("far.json", R"({"cases": "judge/*", "range": {"y": [1e100, "inf"]}, "unbounded": true})");
  EXPECT_EQ(judge("betainc f64", rows, "--max-ulp 4 --budgets far.json"), 0);

  EXPECT_EQ(judge("'floor(log(x)/log(2))' f32", "3,1\n8,12345\n", "--max-ulp 0"), 1);
  EXPECT_THAT(last.out, HasSubstr("undecided"));
  EXPECT_EQ(judge("'sin(x)/x' f32", "0,7\n-0,7\n0x1p-100,1\n", "--max-ulp 1"), 1);
  EXPECT_THAT(last.out, HasSubstr("indeterminate at 2 of 3"));
  EXPECT_EQ(judge("'sin(x)/x' f32", "0,7\n0x1p-99,1\n0x1p-100,1\n", "--max-ulp 1"), 0);
}

TEST_F(OwnLimits, RequireWantsALimitOrADeclarationForEveryInput) {
  const std::string rows = "0,1\n1,4.5\n";
  const std::string at_zero = R"({"cases": "judge/*", "range": {"x": [0, 0]}, "max_ulp": 1})";
  write_budgets("part.json", at_zero);
  EXPECT_EQ(judge("exp f32", rows, "--budgets part.json"), 0);
  EXPECT_EQ(result()["status"], "measured");
  EXPECT_EQ(judge("exp f32", rows, "--budgets part.json --require '*'"), 1);
  EXPECT_EQ(judge("exp f32", rows, "--budgets part.json --require '*' --allow-ftz"), 1);
  write_budgets("declared.json", R"({"cases": "judge/*", "unbounded": true},)" + at_zero);
  EXPECT_EQ(judge("exp f32", rows, "--budgets declared.json --require '*'"), 0);
  EXPECT_EQ(result()["status"], "pass");
}

TEST_F(OwnLimits, NoLimitIsDroppedInSilence) {
  write_budgets("tight.json", R"({"cases": "judge/*", "max_ulp": 1})");
  EXPECT_EQ(judge("exp f32", "0,1.001\n", "--budgets tight.json --max-rel 0.1"), 0);
  EXPECT_THAT(last.err, HasSubstr("never wins: the limit on the command line takes its place"));

  write("checks.json", R"json({"schema": "ulpgate.checks/1", "checks": [
    {"name": "root", "expr": "sqrtf(x)", "truth": "sqrt", "type": "f16"},
    {"name": "expo", "expr": "1.01f * expf(x)", "truth": "exp", "type": "f16", "range": "-8:8", "max_rel": 0.1}]})json");
  write_budgets("all.json", R"({"cases": "check/*", "max_ulp": 1})");
  EXPECT_EQ(check("checks.json --budgets all.json"), 1);
  write_budgets("typo.json",
                R"({"cases": "check/user/rot/f16", "max_ulp": 1}, {"cases": "*/expo/*", "max_ulp": 99})");
  EXPECT_EQ(check("checks.json --budgets typo.json"), 2);
  EXPECT_THAT(last.err, HasSubstr("nothing limits check/user/root/f16"));
  EXPECT_THAT(last.err, HasSubstr("nearest: check/user/rot/f16"));
  EXPECT_EQ(check("checks.json '*/expo/*' --budgets typo.json"), 0);
  EXPECT_THAT(last.err, HasSubstr("'check/user/rot/f16' matches no case"));
}

TEST_F(OwnLimits, BudgetFilesMustLimitSomething) {
  write_budgets("known.json",
                R"({"cases": "judge/*", "allow_mismatches": "nan", "max_share": 0, "known_failure": "a"})");
  EXPECT_EQ(judge("exp f32", "1,5000\n", "--budgets known.json"), 2);
  EXPECT_EQ(judge("exp f32", "1,nan\n", "--budgets known.json --max-ulp 1"), 1);
  write_budgets("far.json", R"({"cases": "judge/*", "range": {"x": [100, 200]}, "max_ulp": 1})");
  EXPECT_EQ(judge("exp f32", "1,5000\n", "--budgets far.json"), 1);
  EXPECT_THAT(last.out, HasSubstr("covers any of its inputs"));
}

TEST_F(OwnLimits, AMeasurementProposesLimitsThatItKeeps) {
  const std::string kernel = "--type f16 --truth exp --range=-8:8 --expr ";
  EXPECT_EQ(check(kernel + "'1.002f * expf(x)'"), 0);
  EXPECT_THAT(last.out, HasSubstr("within --max-ulp 11\n"));
  ASSERT_EQ(ulpgate("draft --limits r.json --out limits.json").status, 0);
  EXPECT_EQ(check(kernel + "'1.002f * expf(x)' --budgets limits.json --require '*'"), 0);
  EXPECT_EQ(result()["status"], "pass");
  EXPECT_EQ(check(kernel + "'1.006f * expf(x)' --budgets limits.json"), 1);
}

TEST_F(OwnLimits, ADraftAdmitsNoMoreThanWasSeen) {
  const auto nan_where = [&](const std::string& condition, const std::string& options = "") {
    return check(fmt::format("--type f16 --truth exp --max-ulp 0.51 --expr '{} ? NAN : expf(x)' {}",
                             condition, options));
  };
  ASSERT_EQ(nan_where("x == 1.5f"), 1);
  ASSERT_EQ(ulpgate("draft r.json --out one.json").status, 0);
  EXPECT_EQ(nan_where("x == 1.5f", "--budgets one.json"), 0);
  EXPECT_EQ(nan_where("x == 1.25f", "--budgets one.json"), 1);

  ASSERT_EQ(nan_where("x >= 1 && x < 1.25f"), 1);
  ASSERT_EQ(ulpgate("draft r.json --out many.json").status, 0);
  EXPECT_EQ(nan_where("x >= 1 && x < 1.25f", "--budgets many.json"), 0);
  EXPECT_EQ(nan_where("x >= 1 && x < 1.26f", "--budgets many.json"), 1);
}

}  // namespace
}  // namespace ulpgate::tests
