// Eigen 3.4.0's defects are found by the input generators, and are held to their regions.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class OldEigen : public Program {
 protected:
  void SetUp() override {
    const json answer = json::parse(ulpgate("eval elementwise/eigen/abs/f32 1 --backend host --json").out);
    if (answer["backend"]["libraries"]["eigen"] != "3.4.0")
      GTEST_SKIP() << "these are the defects of Eigen 3.4.0";
  }

  // With nothing known or promised but for the inputs in `range`, whose figures this returns.
  json figures_within(const std::string& id, const std::string& range, int status) {
    write_budgets(
        "region.json",
        R"({"cases": "*", "unbounded": true, "allow_mismatches": ["nan", "infinity", "zero_sign", "range"]},
                                    {"cases": ")" +
            id + R"(", "unbounded": true, "range": )" + range + "}");
    return report_of(id + " --backend host --budgets region.json", status)["cases"][0]["regions"][1];
  }
};

TEST_F(OldEigen, IgammaLeavesItsRangeForLargeShapes) {
  const json found = figures_within("special/eigen/igamma/f32", R"({"x": [1e4, 1e8], "y": [1e4, 1e8]})", 1);
  EXPECT_GT(found["mismatches"]["range"], 0);
}

TEST_F(OldEigen, ZetaIsWrongForNegativeAndInfiniteQ) {
  EXPECT_GT(figures_within("special/eigen/zeta/f32", R"({"x": [2, 9], "y": [-100, -8]})", 1)["max_ulp"],
            1e12);
  EXPECT_GT(figures_within("special/eigen/zeta/f32", R"({"x": [2, 2], "y": ["inf", "inf"]})",
                           1)["mismatches"]["nan"],
            0);
}

TEST_F(OldEigen, NdtriIsInfiniteAboveOne) {
  const json found = figures_within("special/eigen/ndtri/f32", R"({"x": [1, "inf"]})", 1);
  EXPECT_EQ(found["worst"][0]["got"], "inf");
  EXPECT_EQ(found["worst"][0]["expected"], "nan");
}

TEST_F(OldEigen, ThePathsOfRsqrtDisagree) {
  const json result = report_of("elementwise/eigen/rsqrt/bf16/scalar --backend host", 0)["cases"][0];
  EXPECT_EQ(result["exhaustive"], true);
  EXPECT_GT(result["disagreement"]["count"], 1000);
  EXPECT_THAT(last.out, HasSubstr("differs from the packet path"));
  EXPECT_THAT(ulpgate("eval elementwise/eigen/rsqrt/bf16/scalar 0.53125 --backend host").out,
              HasSubstr("got       0x1.5ep+0"));
  EXPECT_THAT(ulpgate("eval elementwise/eigen/rsqrt/bf16 0.53125 --backend host").out,
              HasSubstr("got       0x1.6p+0"));
}

using Figures = Program;

TEST_F(Figures, TheHistogramAndTheBandsAccountForEveryInput) {
  const json result = report_of("special/libm/j0/f64 --backend host", 0)["cases"][0];
  std::uint64_t in_bins = 0;
  for (const json& bin : result["histogram"]) in_bins += bin["count"].get<std::uint64_t>();
  EXPECT_EQ(in_bins, result["inputs"]);
  EXPECT_EQ(result["histogram"][0]["count"], in_bins - result["misrounded"].get<std::uint64_t>());
  std::uint64_t in_bands = 0;
  for (const json& band : result["by_input"]) {
    in_bands += band["inputs"].get<std::uint64_t>();
    if (band["from"] == "0x1p-1") {
      EXPECT_LT(band["max_ulp"], 9);  // the first zero is at 2.4
    }
  }
  EXPECT_EQ(in_bands, result["inputs"]);
  EXPECT_THAT(last.out, HasSubstr("by steps"));
}

TEST_F(Figures, AKnownFailureThatNoLongerFailsIsPointedOut) {
  write_budgets("old.json",
                R"({"cases": "*/eigen/abs/f16", "max_steps": 5, "known_failure": "long mended"})");
  const json result = report_of("elementwise/eigen/abs/f16 --backend host --budgets old.json", 0)["cases"][0];
  EXPECT_EQ(result["status"], "pass");
  EXPECT_EQ(result["not_reproduced"], json{"long mended"});
  EXPECT_THAT(last.out, HasSubstr("no longer fails"));
}

TEST_F(Figures, ShapesOutOfReachAreCountedAndSaid) {
  const json result = report_of("special/eigen/igamma/f64 --backend host", 0)["cases"][0];
  EXPECT_GT(result["out_of_reach"], 0);
  EXPECT_THAT(result["reason"], HasSubstr("only for NaN and range"));
}

}  // namespace
}  // namespace ulpgate::tests
