// Planted faults in plain loops, through the real program. Each has its sound twin.
#include <fmt/format.h>

#include <cstdlib>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class TensorFaults : public Program {
 protected:
  json run_with(const char* fault, const std::string& arguments, int status) {
    setenv("ULPGATE_FAULT", fault, 1);
    return report_of(arguments + " --backend " + shell_word(build_folder() / "selftest/host"),
                     status)["cases"];
  }
  json caught(const char* fault, const std::string& arguments) {
    const json result = run_with(fault, arguments, 1).at(0);
    EXPECT_EQ(result["status"], "fail") << fault;
    return result;
  }
};

TEST_F(TensorFaults, TheSoundLoopsPass) {
  const json cases =
      run_with("",
               "'reduction/*/row/*' '*/f32/row/*' '*/tf32/col/long' '*/gemm/nhwc/*' '*/fft/nchw/padded' "
               "--skip '*/full' --skip '*/inner' --skip '*/outer' --skip '*/tiles' --skip '*x31'",
               0);
  EXPECT_GT(
      std::ranges::count(cases, "pass", [](const json& each) { return each["status"].get<std::string>(); }),
      90);
}

TEST_F(TensorFaults, OneTermDroppedFromTenMillion) {
  const json result = caught("dropped_term", "reduction/eigen/sum/f32/col/long --effort full");
  EXPECT_EQ(result["tensor"]["most_terms"], 10'000'000);
  EXPECT_EQ(result["tensor"]["covered"], 1);
  EXPECT_THAT(last.out, HasSubstr("element []: got 0x1.312cfep+23, exact 10000000, bound 0"));
}

TEST_F(TensorFaults, OneTermDroppedOrDoubledInEveryType) {
  for (const auto& [fault, globs] :
       {std::pair("dropped_term", "'*/sum/*/35x36' '*/mean/*/35x36' '*/product/*/35x36'"),
        std::pair("doubled_term", "'*/sum/*/col/inner' '*/contract/*/row/23x23'")}) {
    for (const json& result : run_with(fault, std::string(globs) + " --skip '*/as_f32/*'", 1)) {
      EXPECT_EQ(result["status"], "fail") << result["id"];
      EXPECT_THAT(result["worst"][0]["check"],
                  testing::ResultOf([](const json& text) { return text.get<std::string>(); },
                                    testing::StartsWith("exact check")));
    }
  }
}

TEST_F(TensorFaults, AnUnwrittenRowOrTileIsNamedByItsCoordinates) {
  for (const char* layout : {"col", "row"}) {
    const std::string id = fmt::format("contraction/eigen/contract/f32/{}/23x23", layout);
    const json row = caught("last_row", id);
    EXPECT_EQ(row["worst"][0]["args"], json({"22", "0"}));
    EXPECT_EQ(row["worst"][0]["mismatch"], "unwritten");
    EXPECT_EQ(caught("last_tile", id)["worst"][0]["args"], json({"16", "16"}));
    EXPECT_THAT(last.out, HasSubstr("element [16, 16]"));
  }
}

TEST_F(TensorFaults, AWriteOnePastTheEnd) {
  EXPECT_THAT(caught("past_the_end", "reduction/eigen/sum/f16/row/13x13")["mismatches"].dump(),
              testing::MatchesRegex(R"(\{"overrun":[0-9]+\})"));
}

TEST_F(TensorFaults, SwappedAxesAndAFlippedKernel) {
  EXPECT_TRUE(
      caught("swapped_axes", "contraction/eigen/contract/bf16/col/23x23")["mismatches"].contains("bits"));
  EXPECT_TRUE(
      caught("flipped_filter", "convolution/eigen/convolve/f32/col/74x9x11x7_k4")["mismatches"].contains(
          "bits"));
}

TEST_F(TensorFaults, Tf32IsNamedAndFailsOnlyTheBudgetOfF32) {
  const json result = caught("tf32", "contraction/eigen/contract/f32/col/23x23");
  EXPECT_EQ(result["tensor"]["input_bits"], 11);
  EXPECT_EQ(result["tensor"]["accumulator_bits"], 24);
  EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("inputs rounded to 11 bits (TF32)"));

  const std::string id = "contraction/blas/gemm/f32/tf32/col/long";
  EXPECT_EQ(run_with("tf32", id, 0)[0]["status"], "pass");
  write_budgets("f32.json", R"({"cases": "contraction/*/f32/*", "accumulator_bits": 24})");
  // The error is far inside the worst-case bound, so only the probe can tell.
  EXPECT_LT(caught("tf32", id + " --budgets f32.json")["tensor"]["bound_share"], 1);
}

TEST_F(TensorFaults, PartialSumsInBf16AreNamed) {
  for (const char* fault : {"bf16_sums", "bf16_blocks"}) {
    for (const char* id : {"reduction/eigen/sum/f32/col/full", "contraction/eigen/contract/f32/row/long"}) {
      EXPECT_EQ(caught(fault, id)["tensor"]["accumulator_bits"], 8) << fault << id;
      EXPECT_THAT(last.out, HasSubstr("accumulates in 8 bits"));
    }
  }
}

TEST_F(TensorFaults, ASumThatTurnsInfinityIntoZero) {
  for (const char* id : {"reduction/eigen/sum/f32/col/35x36", "reduction/eigen/mean/f16/row/35x36"})
    EXPECT_EQ(caught("lost_infinity", id)["worst"][0]["mismatch"], "infinity");
}

TEST_F(TensorFaults, AMaximumThatLosesANanOrStartsFromZero) {
  const json result = caught("lost_nan", "reduction/eigen/max_nan/f32/col/full");
  EXPECT_EQ(result["worst"][0]["mismatch"], "nan");
  EXPECT_EQ(result["worst"][0]["expected"], "nan");
  EXPECT_EQ(caught("max_from_zero", "reduction/eigen/max_nan/f64/col/inner")["worst"][0]["got"], "0x0p+0");
}

TEST_F(TensorFaults, ATruncatingAdderNeedsTheBudgetThatSaysSo) {
  const std::string id = "convolution/eigen/convolve/f32/col/74x9x11x7_k4";
  EXPECT_GT(caught("truncating", id)["tensor"]["bound_share"], 1);
  write_budgets("b.json", R"({"cases": "convolution/*", "accumulator_bits": 24, "truncating": true})");
  EXPECT_EQ(run_with("truncating", id + " --budgets b.json", 0)[0]["status"], "pass");
}

TEST_F(TensorFaults, RepeatingIsReportedAndABudgetMayDemandIt) {
  const std::string id = "reduction/eigen/sum/f32/col/inner";
  const json forward = run_with("", id, 0)[0];
  const json shuffled = run_with("shuffled", id, 0)[0];
  EXPECT_EQ(forward["tensor"]["repeatable"], true);
  EXPECT_EQ(shuffled["tensor"]["repeatable"], false);
  EXPECT_EQ(forward["digest"], shuffled["digest"]);
  EXPECT_NE(forward["tensor"]["rounded_digest"], shuffled["tensor"]["rounded_digest"]);
  write_budgets("b.json", R"({"cases": "reduction/*", "accumulator_bits": 24, "repeatable": true})");
  EXPECT_THAT(caught("shuffled", id + " --budgets b.json")["reason"].get<std::string>(),
              HasSubstr("other bits"));
  EXPECT_EQ(run_with("reversed", id + " --budgets b.json", 0)[0]["status"], "pass");
}

TEST_F(TensorFaults, ABoundAsLargeAsTheTermsIsNoPass) {
  const json result = run_with("", "reduction/eigen/sum/bf16/col/full", 0)[0];
  EXPECT_EQ(result["status"], "measured");
  EXPECT_FALSE(result["tensor"].contains("bound_share"));
  EXPECT_LT(result["tensor"]["covered"], 0.1);
  caught("", "reduction/eigen/sum/bf16/col/full --require '*/full'");
}

TEST_F(TensorFaults, AKnownFailureHidesNothingPastItsCeilingOrItsRange) {
  const std::string arguments = "contraction/eigen/contract/f32/col/23x23 --budgets b.json";
  const auto record = [&](int most_terms) {
    write_budgets(
        "b.json",
        fmt::format(
            R"({{"cases": "contraction/*", "range": {{"x": [0, {}]}}, "accumulator_bits": 24, "input_bits": 11, "known_failure": "TF32"}})",
            most_terms));
  };
  record(23);
  EXPECT_EQ(run_with("tf32", arguments, 0)[0]["status"], "known");
  caught("dropped_term", arguments);
  caught("last_row", arguments);
  record(22);
  caught("tf32", arguments);
}

TEST_F(TensorFaults, ALimitInUlpsHoldsWhereNothingCancels) {
  const std::string arguments = "reduction/eigen/sum/f32/col/inner --budgets b.json";
  write_budgets("b.json", R"({"cases": "reduction/*", "max_ulp": 4})");
  EXPECT_EQ(run_with("pairwise", arguments, 0)[0]["status"], "pass");
  caught("", arguments);
}

TEST_F(TensorFaults, NeitherALimitNorAWideCeilingHidesALostTerm) {
  const std::string arguments = "reduction/eigen/sum/f32/col/inner --budgets b.json";
  write_budgets("b.json", R"({"cases": "reduction/*", "max_ulp": 1e9})");
  caught("dropped_term", arguments);
  write_budgets("b.json", R"({"cases": "reduction/*", "accumulator_bits": 8, "known_failure": "bf16 sums"})");
  EXPECT_EQ(run_with("bf16_sums", arguments, 0)[0]["status"], "known");
  caught("dropped_term", arguments);
}

TEST_F(TensorFaults, AWideAccumulatorHasEveryPositionChecked) {
  const std::string id = "reduction/eigen/sum/bf16/as_f32/col/full";
  EXPECT_EQ(run_with("", id, 0)[0]["tensor"]["covered"], 1);
  caught("dropped_term", id);
  caught("dropped_tile", id);
}

TEST_F(TensorFaults, ARepeatedCallIsJudgedAndSoIsAReadPastTheEnd) {
  EXPECT_THAT(caught("stale", "reduction/eigen/sum/f32/col/inner")["worst"][0]["check"].dump(),
              HasSubstr("zero-mean"));
  caught("reads_past_the_end", "reduction/eigen/max/f32/col/full");
  caught("reads_past_the_end", "reduction/eigen/sum/f32/col/full");
}

TEST_F(TensorFaults, ATransformIsHeldToItsTermsAndCannotPassInTf32) {
  const std::string id = "convolution/dnn/forward/f32/fft/nchw/padded";
  EXPECT_EQ(run_with("tf32", id, 0)[0]["status"], "measured");
  EXPECT_EQ(caught("dropped_term", id)["tensor"]["covered"], 1);
}

TEST_F(TensorFaults, BadUseIsRefused) {
  write_budgets("b.json", R"({"cases": "*/f32", "accumulator_bits": 24})");
  expect_refusal("run --budgets b.json", 2, {"accumulator_bits", "not a reduction"});
  write_budgets("b.json", R"({"cases": "reduction/*", "max_ulp": 1, "input_bits": 11})");
  expect_refusal("run --budgets b.json", 2, {"need accumulator_bits"});
  write_budgets("b.json",
                R"({"cases": "reduction/*", "accumulator_bits": 24, "allow_mismatches": "unwritten"})");
  expect_refusal("run --budgets b.json", 2, {"known failure"});
  expect_refusal("eval reduction/eigen/sum/f32/col/full 1", 2, {"whole tensors"});
}

// On the host, what needs CUDA says so.
TEST_F(TensorFaults, WhatIsAbsentSaysWhy) {
  const json cases = report_of(
      "contraction/blas/gemm/f32 reduction/cub/sum/f32/warp '*/f32/fft/nchw/odd' '*/sum/f32/past_index32' "
      "--backend host",
      3)["cases"];
  EXPECT_EQ(cases.size(), 4);
  for (const char* words : {"no cuBLAS", "no CUB", "no cuDNN", "--effort full"})
    EXPECT_THAT(last.out, HasSubstr(words));
}

using EigenTensors = Program;

TEST_F(EigenTensors, PassOnTheHostAndAccumulateInTheirOwnType) {
  const json report = report_of("'reduction/eigen/*' 'con*/eigen/*' --backend host", 0);
  std::map<std::string, json> cases;
  for (const json& each : report["cases"]) {
    cases[each["id"]] = each;
    if (each["status"] == "unsupported") {
      EXPECT_THAT(each["reason"].dump(), HasSubstr("--effort full")) << each["id"];
    }
  }
  EXPECT_EQ(cases["reduction/eigen/sum/bf16/col/inner"]["tensor"]["accumulator_bits"], 8);
  EXPECT_EQ(cases["contraction/eigen/contract/f16/row/long"]["tensor"]["accumulator_bits"], 11);
  EXPECT_EQ(cases["reduction/eigen/sum/bf16/as_f32/row/inner"]["tensor"]["accumulator_bits"], 24);
  EXPECT_EQ(cases["reduction/eigen/mean/f16/col/full"]["status"], "known");
}

class AnyOrder : public TensorFaults, public testing::WithParamInterface<const char*> {};

TEST_P(AnyOrder, OfACorrectSumNeverFails) {
  setenv("ULPGATE_FAULT", GetParam(), 1);
  const Outcome outcome = shell(
      fmt::format("for seed in $(seq 12); do ulpgate run '*/sum/*/col/odd' '*/sum/*/row/13x13' "
                  "'*/mean/*/row/35x36' '*/product/*/col/13x13' "
                  "'*/contract/*/col/23x23' --skip '*/as_f32/*' --seed $seed --backend {} || exit; done",
                  shell_word(build_folder() / "selftest/host")));
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("unsupported, as")));
}

INSTANTIATE_TEST_SUITE_P(Orders, AnyOrder, testing::Values("forward", "reversed", "pairwise", "shuffled"));

}  // namespace
}  // namespace ulpgate::tests
