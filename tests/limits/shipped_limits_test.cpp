// Wrong kernels against the floor, the observed limits and the shipped known failures.
#include "tests/limits/one_kernel.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

class ShippedLimits : public OneKernel {
 protected:
  const std::string eigen = R"({"library.eigen", "3.4.0"})";
  const std::string glibc = R"({"library.glibc", "2.36"})";
};

TEST_F(ShippedLimits, TheFloorHoldsWhatNobodyHasMeasured) {
  make_kernel("elementwise/libm/exp/f32", "float", "float", "expf(x) * (x < -1 ? 1.0001f : 1)");
  const nlohmann::json within = run_kernel(0, "--require '*'");
  EXPECT_EQ(within["status"], "measured");
  EXPECT_EQ(within["budget"]["basis"], "floor");

  make_kernel("elementwise/libm/exp/f32", "float", "float", "expf(x) * (x < -1 ? 1.001f : 1)");
  run_kernel(1);
  EXPECT_THAT(last.out, HasSubstr("the floor, 4096 ulp nearby"));
}

TEST_F(ShippedLimits, AnObservedLimitIsForOneVersion) {
  const std::string off = "expf(x) * (x < -1 ? 1.00001f : 1)";
  make_kernel("elementwise/eigen/exp/f32", "float", "float", "expf(x)", eigen);
  EXPECT_EQ(run_kernel(0)["budget"]["basis"], "observed");
  make_kernel("elementwise/eigen/exp/f32", "float", "float", off, eigen);
  run_kernel(1);
  make_kernel("elementwise/eigen/exp/f32", "float", "float", off, R"({"library.eigen", "3.4.1"})");
  EXPECT_EQ(run_kernel(0)["budget"]["basis"], "floor");
}

TEST_F(ShippedLimits, BesselsKnownFailureIsAboutItsZeros) {
  make_kernel("special/libm/j0/f64", "double", "double", "j0(x)", glibc);
  EXPECT_EQ(run_kernel(0)["status"], "known");
  make_kernel("special/libm/j0/f64", "double", "double",
              "j0(x) * (fabs(x) > 1e32 && fabs(x) < 1e99 ? -1 : 1)", glibc);
  run_kernel(1);
}

TEST_F(ShippedLimits, AKnownFailureAdmitsOnlyTheSignThatItDescribes) {
  make_kernel("elementwise/eigen/exp/f32", "float", "float", "x < -100 ? 1e-39f : expf(x)", eigen);
  EXPECT_EQ(run_kernel(0)["status"], "known");
  make_kernel("elementwise/eigen/exp/f32", "float", "float", "x < -100 ? -1e-39f : expf(x)", eigen);
  run_kernel(1);
  make_kernel("elementwise/eigen/sqrt/f32", "float", "float", "x == 0 ? 0.0f : sqrtf(x)", eigen);
  EXPECT_EQ(run_kernel(0)["status"], "known");
  make_kernel("elementwise/eigen/sqrt/f32", "float", "float", "x == 0 ? -0.0f : sqrtf(x)", eigen);
  run_kernel(1);
}

TEST_F(ShippedLimits, ACastThatRoundsTwiceMayNotTruncate) {
  make_kernel("elementwise/eigen/to_f16/f64", "double", "_Float16", "({ volatile float y = x; y; })", eigen);
  EXPECT_EQ(run_kernel(0)["status"], "known");
  make_kernel("elementwise/eigen/to_f16/f64", "double", "_Float16",
              "x > 1 && x < 2 ? floor(x * 1024) / 1024 : x", eigen);
  run_kernel(1);
}

TEST_F(ShippedLimits, GlibcsRemainderHasOneStatusOnEverySeed) {
  const std::string run = "elementwise/libm/remainder/f64 --backend host --seed ";
  const nlohmann::json first = report_of(run + "0", 0)["cases"][0]["status"];
  for (const char* seed : {"1", "5", "7"})
    EXPECT_EQ(report_of(run + seed, 0)["cases"][0]["status"], first) << seed;
}

TEST_F(ShippedLimits, AShareHasAMarginForSamplingAndNoMore) {
  write_budgets("rare.json",
                R"({"cases": "*/sqrt/f32", "range": {"x": [1, 16]}, "max_ulp": 3, "max_share": 0.01,
                                 "known_failure": "rare"})");
  const auto off_for_one_in = [&](int count) {
    make_kernel(
        "elementwise/libm/sqrt/f32", "float", "float",
        fmt::format("x > 1 && x < 16 && lround(x * 1e5) % {} == 1 ? nextafterf(sqrtf(x), 9) : sqrtf(x)",
                    count));
  };
  off_for_one_in(101);
  for (const char* seed : {"0", "1", "2"})
    EXPECT_EQ(run_kernel(0, std::string("--budgets rare.json --seed ") + seed)["status"], "known");
  off_for_one_in(11);
  EXPECT_EQ(run_kernel(1, "--budgets rare.json")["regions"][1]["over_share"], true);
  EXPECT_THAT(last.out, HasSubstr("and the known failure admits 1%: rare"));
  EXPECT_THAT(last.out, HasSubstr("ulpgate eval"));
}

TEST_F(ShippedLimits, ALooserRangeLeavesAShareAsItWas) {
  make_kernel("special/libm/j0/f64", "double", "double", "j0(x)", glibc);
  write_budgets("far.json", R"({"cases": "*/j0/*", "range": {"|x|": [8, "inf"]}, "max_abs": 2e-6})");
  EXPECT_EQ(run_kernel(0, "--budgets far.json")["status"], "known");

  make_kernel("special/libm/j0/f64", "double", "double", "j0(x) * (fabs(x) > 1e32 ? 1 + 1e-9 : 1)", glibc);
  run_kernel(1);
  ASSERT_EQ(ulpgate("draft report.json --out known.json").status, 0);
  run_kernel(0, "--budgets known.json");
}

TEST_F(ShippedLimits, ADraftNamesTheOnlyWrongOutput) {
  make_kernel("elementwise/libm/exp/f32", "float", "float", "x > 80 ? INFINITY : expf(x)", glibc);
  run_kernel(1);
  ASSERT_EQ(ulpgate("draft report.json --out known.json").status, 0);
  run_kernel(0, "--budgets known.json");
  make_kernel("elementwise/libm/exp/f32", "float", "float", "x > 80 && x < 88.7f ? -1 : expf(x)", glibc);
  run_kernel(1, "--budgets known.json");
}

TEST_F(ShippedLimits, ARaceIsSaidToCheckNothing) {
  write_budgets("race.json", R"({"cases": "*/sqrt/f32", "any_output": true, "known_failure": "a race"})");
  make_kernel("elementwise/libm/sqrt/f32", "float", "float", "7");
  EXPECT_THAT(run_kernel(0, "--budgets race.json")["reason"].get<std::string>(), HasSubstr("checks nothing"));
  run_kernel(1, "--budgets race.json --require '*'");
}

TEST_F(ShippedLimits, DraftedLimitsAreTwiceTheErrorInAFewRanges) {
  const auto off_by = [&](const char* below, const char* above) {
    make_kernel("elementwise/libm/cbrt/f32", "float", "float",
                fmt::format("cbrt((double)x) * (1 + (fabs(x) < 16 ? {} : {}))", below, above),
                R"({"library.mine", "1.2"})");
  };
  off_by("0", "1e-5");
  run_kernel(0);
  ASSERT_EQ(ulpgate("draft --limits report.json --out limits.json").status, 0);
  const nlohmann::json entries = nlohmann::json::parse(read_text(folder / "limits.json"))["budgets"];
  ASSERT_EQ(entries.size(), 3U);
  EXPECT_EQ(entries[0]["max_ulp"], 1);
  EXPECT_EQ(entries[0]["libraries"]["mine"]["from"], "1.2");
  EXPECT_NEAR(entries[2]["max_ulp"].get<double>(), 2 * 1e-5 * 0x1p24, 12);
  EXPECT_EQ(run_kernel(0, "--budgets limits.json --seed 1")["status"], "measured");
  off_by("1e-6", "1e-5");
  run_kernel(1, "--budgets limits.json");
  off_by("0", "3e-5");
  run_kernel(1, "--budgets limits.json");
}

TEST_F(ShippedLimits, AFileIsToldWhatItLoosensAndWhatNeverWins) {
  make_kernel("elementwise/libm/sqrt/f32", "float", "float", "sqrtf(x)");
  write_budgets("wide.json", R"({"cases": "*/libm/*/f32", "max_ulp": 4})");
  run_kernel(0, "--budgets wide.json");
  EXPECT_THAT(last.err, testing::ContainsRegex(
                            "wide.json: entry 1 .* loosens 0 steps .IEEE.* for elementwise/libm/sqrt/f32"));

  write_budgets("same.json", R"({"cases": "*/libm/*/f32", "bit_exact": true})");
  run_kernel(0, "--budgets same.json");
  EXPECT_EQ(last.err, "");

  write_budgets("dead.json", R"({"cases": "*/sqrt/f32", "range": {"x": [1, 4]}, "max_steps": 0},
                                {"cases": "*/sqrt/f32", "range": {"x": [0, 2]}, "max_steps": 0},
                                {"cases": "*/sqrt/f32", "range": {"|x|": [2, 8]}, "max_steps": 0},
                                {"cases": "*/sqrt/f32", "range": {"x": [1e-60, 1e-50]}, "max_steps": 0})");
  run_kernel(0, "--budgets dead.json");
  EXPECT_THAT(last.err, testing::ContainsRegex("entry 1 [^\n]* never wins"));
  EXPECT_THAT(last.err, testing::ContainsRegex("entry 4 [^\n]* never wins: its range holds no input"));
  EXPECT_EQ(std::ranges::count(last.err, '\n'), 2);
}

}  // namespace
}  // namespace ulpgate::tests
