// `list`, `eval` and `truth`, and what every command does with bad input.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using Commands = Program;

TEST_F(Commands, ListPrintsIds) {
  EXPECT_EQ(ulpgate("list '*/libm/erfinv/*'").out, "special/libm/erfinv/f32\nspecial/libm/erfinv/f64\n");
  EXPECT_EQ(ulpgate("list '*/libm/*cbrt/f32' --backend host").out, "elementwise/libm/cbrt/f32\n");
}

TEST_F(Commands, TruthTakesNegativeArguments) {
  EXPECT_EQ(json::parse(ulpgate("truth exp f32 -inf --json").out)["expected"], "0x0p+0");
  EXPECT_EQ(json::parse(ulpgate("truth --json pow f16 -2 -3").out)["expected"], "-0x1p-3");
}

TEST_F(Commands, EvalMeasuresOneInput) {
  const json answer = json::parse(ulpgate("eval elementwise/libm/cos/f64 1 --json" + faulty_kernels()).out);
  EXPECT_EQ(answer["args"], json{"0x1p+0"});
  EXPECT_EQ(answer["got"], "0x1.14a28p-1");
  EXPECT_EQ(answer["expected"], "0x1.14a280fb5068cp-1");
  EXPECT_EQ(answer["steps"], 0xfb5068c);
  EXPECT_NEAR(answer["ulp"], 0xfb5068c, 0.5);
}

TEST_F(Commands, EvalGivesThePublishedWorstCaseOfGlibcsCubeRoot) {
  const json answer =
      json::parse(ulpgate("eval elementwise/libm/cbrt/f64 0x1.7a337e1ba1ec2p-257 --backend host --json").out);
  EXPECT_EQ(answer["expected"], "0x1.6f59116ea884dp-86");
  if (answer["backend"]["libraries"]["glibc"] == "2.36") {
    EXPECT_NEAR(answer["ulp"], 3.667, 0.0005);
  }
}

TEST_F(Commands, AnUnknownNameGetsTheNearestOnes) {
  expect_refusal("rnu", 2, {"nearest: run"});
  expect_refusal("run elementwise/libm/epx/f32", 2, {"nearest: elementwise/libm/exp/f32"});
  expect_refusal("run --skip '*/epx/*'", 2, {"/exp/"});
  expect_refusal("run --efort full", 2, {"nearest: --effort"});
  expect_refusal("run --effort ful", 2, {"nearest: full"});
  expect_refusal("run --backend cdua", 2, {"nearest: cuda"});
  expect_refusal("truth expf f32 1", 2, {"nearest: exp"});
  expect_refusal("truth exp fp32 1", 2, {"nearest: f32"});
}

TEST_F(Commands, ABadValueIsRefused) {
  expect_refusal("truth exp f32 1,5", 2, {"'1,5' is not a number"});
  expect_refusal("truth pow f32 1", 2, {"takes 2 arguments"});
  expect_refusal("run --seed -1", 2, {"--seed"});
  expect_refusal("run --timeout 0", 2, {"--timeout"});
  expect_refusal("run --skip '*'", 2, {"no case"});
}

TEST_F(Commands, ABadBudgetFileStopsTheRun) {
  expect_refusal("run --budgets missing.json", 2, {"missing.json", "No such file"});
  expect_refusal("run --budgets .", 2, {"directory"});
  expect_refusal("run --budgets /dev/zero", 2, {"4 MiB"});
  write_budgets("typo.json", R"({"cases": "elementwise/libm/exp/f23", "max_ulp": 1})");
  expect_refusal("run --budgets typo.json", 2, {"typo.json: entry 1", "'cases'", "elementwise/libm/exp/f32"});
  write_budgets("range.json", R"({"cases": "*/exp/f32", "max_ulp": 1, "range": {"y": [0, 1]}})");
  expect_refusal("run --budgets range.json", 2, {"range.json: entry 1", "no argument y"});
  write("cut.json", R"({"schema": "ulpgate.budgets/1", "budgets": [)");
  expect_refusal("run --budgets cut.json", 2, {"cut.json", "line 1"});
}

TEST_F(Commands, AnUnwritableReportIsRefusedBeforeTheRun) {
  expect_refusal("run --out missing/r.json", 2, {"missing/r.json"});
  expect_refusal("run --out .", 2, {"directory"});
  write_budgets("ours.json", "");
  expect_refusal("run --budgets ours.json --out ./ours.json", 2, {"overwrite"});
}

TEST_F(Commands, AReportThatCannotBeFinishedLeavesTheOldOne) {
  write("r.json", "old");
  EXPECT_EQ(
      shell("trap '' XFSZ; ulimit -f 2; ulpgate run '*/libm/exp/*' --backend host --out r.json >/dev/null")
          .status,
      2);
  EXPECT_EQ(read_text(folder / "r.json"), "old");
  EXPECT_EQ(shell("ls -A | grep -c tmp").out, "0\n");
}

TEST_F(Commands, ANamedBackendNeverFallsBack) {
  for (const char* platform : {"cuda", "hip"}) {
    const Outcome outcome = shell(
        std::string("CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 ulpgate run --backend ") + platform);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::MatchesRegex("ulpgate: backend [a-z]+ cannot run: [^\n]+\n"));
  }
  shell("mkdir empty broken && echo text >broken/libm.so");
  expect_refusal("run --backend empty", 3, {"no module"});
  expect_refusal("run --backend broken", 3, {"libm.so"});
}

}  // namespace
}  // namespace ulpgate::tests
