// `ulpgate check`, as a user runs it. Compiling takes seconds, so each test does as much as it can with one
// build.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class CheckCommand : public Program {
 protected:
  // The cases by their ids less "check/user/".
  nlohmann::json checked(const std::string& arguments, int status) {
    last = ulpgate("check --platform host --cache 'the cache' --out report.json " + arguments);
    EXPECT_EQ(last.status, status) << arguments << "\n" << last.out << last.err;
    const nlohmann::json report = nlohmann::json::parse(read_text(folder / "report.json"));
    nlohmann::json cases;
    for (const nlohmann::json& each : report["cases"]) cases[each["id"].get<std::string>().substr(11)] = each;
    return cases;
  }

  void write_checks(const std::string& name, const std::string& entries,
                    const std::string& other_keys = "") const {
    write(name, R"({"schema": "ulpgate.checks/1", )" + other_keys + R"("checks": [)" + entries + "]}");
  }
};

TEST_F(CheckCommand, KeepsAFileOfChecksUnderTheGateAndRebuildsWhenAHeaderChanges) {
  shell("mkdir -p \"our kernels/deep\"");
  write("our kernels/ours.cuh",
        "#include <scale.h>\n__device__ float scaled(float x) { return x * SCALE; }\n");
  write("our kernels/deep/scale.h", "#define SCALE 3.0f\n");
  write("older.h", "#define SCALE 3.0001f\n");
  write_checks("our kernels/checks.json", R"json(
    {"name": "gelu", "expr": "gelu_erfc(x)", "truth": "gelu", "type": "bf16", "max_ulp": 0.51},
    {"name": "narrow", "expr": "x", "truth": "x", "type": "f32", "result": "bf16", "range": "1e-39:1.2e-39", "max_ulp": 0.5},
    {"name": "scaled", "expr": "scaled(x)", "truth": "3 * x", "type": "f32", "range": "1:1.01", "max_ulp": 1e4},
    {"name": "pair", "expr": "float(x) * y", "truth": "x * y", "type": "f16", "result": "f32", "range": "x=1:1.01", "max_ulp": 0},
    {"name": "fma", "expr": "std::fma(x, y, z)", "truth": "x * y + z", "type": "f64", "range": "1:1.000000000000002", "max_ulp": 0.5},
    {"name": "fp4", "expr": "x <= 1.25f ? 2 : 3", "truth": "to_e2m1", "type": "f32", "range": "1.24:1.26", "max_steps": 0},
    {"name": "scale", "expr": "x.bits == 127 ? 1 : 1.0 / x", "truth": "1 / x", "type": "e8m0", "result": "f64", "max_ulp": 0},
    {"name": "wide", "expr": "exp(x)", "truth": "exp", "type": "f64", "range": "-1:1", "max_ulp": 1})json",
               R"("include": ["ours.cuh", ")" ULPGATE_SOURCE_DIR
               R"(/examples/gelu.cuh"], "include_dirs": "deep", )");
  const std::string file = shell_word("our kernels/checks.json");
  const std::string all = file + " --skip '*/wide/*'";
  nlohmann::json cases = checked(all, 0);
  expect_valid_report("report.json");
  ASSERT_EQ(cases.size(), 7);
  for (const nlohmann::json& each : cases) {
    EXPECT_EQ(each["status"], "pass") << each["id"];
    EXPECT_EQ(each["exhaustive"], true) << each["id"];
  }
  EXPECT_EQ(cases["gelu/bf16"]["inputs"], 65536);
  EXPECT_THAT(last.out, Not(HasSubstr("left out")));
  EXPECT_EQ(cases["narrow/f32/to_bf16"]["misrounded"], 0);
  EXPECT_EQ(cases["scaled/f32"]["inputs"], 83887);
  EXPECT_EQ(cases["pair/f16/to_f32"]["inputs"], 11 * 65536);
  EXPECT_EQ(cases["fma/f64"]["inputs"], 1000);
  shell("cp report.json baseline.json");

  cases = checked(file + " '*/wide/*' --effort quick", 0);
  EXPECT_THAT(shell("cat the*/*/build.log").out, Not(HasSubstr("Building")));
  EXPECT_EQ(cases["wide/f64"]["exhaustive"], false);
  EXPECT_THAT(last.out, HasSubstr("not exhaustive"));

  // Within its limit, but worse. The header is included by another, and is older than what was built from it.
  shell("mv older.h \"our kernels/deep/scale.h\"");
  cases = checked(all + " --baseline baseline.json", 1);
  EXPECT_EQ(cases["scaled/f32"]["baseline"]["change"], "worse");
  EXPECT_EQ(cases["gelu/bf16"]["baseline"]["change"], "identical");
  const std::size_t command = last.out.find("  ulpgate check ");
  const Outcome repeated = shell(last.out.substr(command, last.out.find('\n', command) - command));
  EXPECT_EQ(repeated.status, 1);
  EXPECT_THAT(repeated.out, HasSubstr("FAIL check/user/scaled/f32: worse than the baseline"));
  const Outcome diff = ulpgate("diff baseline.json report.json");
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.out, HasSubstr("1 worse"));

  EXPECT_EQ(checked(file + " '*/scaled/*' --max-ulp 2", 1)["scaled/f32"]["budget"]["max_ulp"], 2);
  shell("sed -i 's/user.scaled/user\\/gone/' baseline.json");
  EXPECT_EQ(checked(all + " --baseline baseline.json", 1)["gone/f32"]["status"], "fail");
}

TEST_F(CheckCommand, RebuildsWhenAnotherHeaderWouldBeFound) {
  shell("mkdir -p right/lib wrong/lib ours/lib");
  write("right/lib/scale.h", "#define SCALE 2\n");
  write("wrong/lib/scale.h", "#define SCALE 3\n");
  const auto status_with = [&](const std::string& path) {
    return shell(
               "CPATH=\"$PWD/" + path +
               "\" ulpgate check --platform host --cache cache --include-dir ours --include '<lib/scale.h>' "
               "--expr 'SCALE * x' --truth '2 * x' --type bf16 --range=1:2 --max-ulp 0")
        .status;
  };
  EXPECT_EQ(status_with("wrong"), 1);
  EXPECT_EQ(status_with("right"), 0);
  shell("cp wrong/lib/scale.h ours/lib");
  EXPECT_EQ(status_with("right"), 1);
}

TEST_F(CheckCommand, GivesItsFlagsToTheKernelAloneAndSaysWhenItSamples) {
  // The text holds what a shell or CMake would act on.
  const std::string kernel =
      "--expr " +
      shell_word(
          R"x([&] { (void)"${x} $(touch hacked) @y@ ]]"; return x == 0x1.23456p0f ? 7 : x * 0.75f; }())x") +
      " --name ours --type f32 --flags=-ffast-math --max-ulp 0.5";
  const std::string subnormals = kernel + " --truth '3 * x / 4' --range=0:1e-40";
  EXPECT_GT(checked(subnormals, 1)["ours/f32"]["failed"], 70000);
  EXPECT_THAT(last.out, HasSubstr("subnormals flushed to zero"));
  EXPECT_GT(checked(subnormals + " --allow-ftz", 0)["ours/f32"]["flushed"], 70000);
  EXPECT_FALSE(std::filesystem::exists(folder / "hacked"));

  // No sample would find the one wrong output, and the screen cannot tell the ties past 2 from their
  // neighbours.
  const nlohmann::json partial = checked(
      kernel + " --truth 'x < 2 ? 0.75 * x : 0.75 * (x + 1e99 - 1e99)' --range=1.1:3.1", 1)["ours/f32"];
  EXPECT_EQ(partial["failed"], 1);
  EXPECT_EQ(partial["exhaustive"], false);
  EXPECT_GT(partial["left_out"]["unscreened"], 4e6);
  EXPECT_THAT(last.out, HasSubstr("not exhaustive, since the screen cannot decide"));
  // Only the sample can give a figure for the binade from 2 to 4, and a baseline needs one.
  const nlohmann::json& by_cell = partial["cells"]["max_ulp"];
  EXPECT_EQ(std::ranges::count_if(by_cell, [](const nlohmann::json& ulp) { return ulp != 0; }), 2);

  EXPECT_EQ(checked(kernel + " --truth '(x - x) / 0' --range=1:1.001", 1)["ours/f32"]["reason"],
            "no output was judged");
  checked(kernel + " --truth '0.75 * x' --range=2:2.001", 0);
  shell("cp report.json baseline.json");
  checked(kernel + " --truth '0.75 * x' --range=3:3.001 --baseline baseline.json", 1);
  EXPECT_THAT(last.out, HasSubstr("its truth or its range is another"));
}

#ifdef ULPGATE_BUILT_CUDA
// CMake is spared most of its trials of nvcc for a check. That must change nothing in what nvcc is told.
TEST_F(CheckCommand, ForCudaCompilesAndLinksAsAnyOtherBuildDoes) {
  write("check.cpp", "");
  const auto commands_with = [&](const std::string& options) {
    const Outcome outcome =
        shell("rm -rf tree && cmake -S " + shell_word(ULPGATE_SOURCE_DIR "/backends") +
              " -B tree -G Ninja -DCMAKE_BUILD_TYPE=Release -DULPGATE_PLATFORM=cuda -DULPGATE_EIGEN=OFF " +
              options + " >&2 && ninja -C tree -t commands probe_module");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  const std::string usual = commands_with("");
  EXPECT_THAT(usual, HasSubstr("probe.so"));
  EXPECT_EQ(commands_with("-DULPGATE_CHECK_SOURCE=$PWD/check.cpp"), usual);
}

// Whether or not there is a GPU to run it on.
TEST_F(CheckCommand, ForCudaIsBuiltOnlyOnce) {
  const auto log_of_build = [&] {
    ulpgate("check --platform cuda --cache cache --expr x --truth x --type f16");
    return shell("cat cache/*/build.log").out;
  };
  EXPECT_THAT(log_of_build(), HasSubstr("check.so"));
  EXPECT_EQ(log_of_build(), "");
}
#endif

TEST_F(CheckCommand, TruthRoundsAFormulaOnlyWhereItIsSure) {
  EXPECT_THAT(ulpgate("truth 'x * erfc(-x / sqrt(2)) / 2' f32 1").out,
              HasSubstr("0.841344746068542948585232545"));
  expect_refusal("truth 'log(x) / (x - 1)' f32 1", 2, {"no value"});
  const Outcome pole = ulpgate("truth '1 / (x - 1)' f32 1");
  EXPECT_THAT(pole.out, HasSubstr("expected  inf"));
  EXPECT_THAT(pole.err, HasSubstr("-inf is right too"));
  // 2049 is a tie in f16.
  expect_refusal("truth 'exp(log(x + 1))' f16 2048", 1, {"undecided"});
}

TEST_F(CheckCommand, RefusesBadInputBeforeItCompiles) {
  const std::string start = "check --cache cache --expr x ";
  for (const auto& [arguments, words] : std::vector<std::pair<std::string, std::string>>{
           {"--type f32", "--truth"},
           {"--type f32 --truth 'x * erfc(x'", "column 11"},
           {"--type i32 --truth x", "unknown type"},
           {"--type f32 --truth x --result c64", "unknown result type"},
           {"--type f32 --truth to_f16 --result f32", "to_f16(x)"},
           {"--type f32 --truth x --name A/b", "a to z"},
           {"--type f32 --truth x --range=1", "LO:HI"},
           {"--type f32 --truth x --range=finit", "finite"},
           {"--type f32 --truth x --range=2:1", "the lower first"},
           {"--type f32 --truth x --range=nan:1", "the lower first"},
           {"--type f32 --truth x --range=y=0:1", "no real argument y"},
           {"--type f32 --truth x+y --range=x=0:1 --range=x=0:2", "twice"},
           {"--type f16 --truth x --range=1.0001:1.0002", "no value of f16"},
           {"--type f32 --truth x --include missing.cuh", "missing.cuh"},
           {"--type f32 --truth x --include-dir missing", "missing"},
           {"--type f32 --truth x --platform cdua", "cuda"},
           {"--type f32 --truth x --max-ulp=-1", "--max-ulp"},
           {"checks.json", "not both"}}) {
    expect_refusal(start + arguments, 2, {words});
  }
  const std::string entry = R"({"name": "a", "expr": "x", "truth": "x", "type": "f32")";
  for (const auto& [entries, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "must be like"},
           {"7", "entry 1: must be an object"},
           {R"({"name": "a"})", "'expr' is missing"},
           {entry + R"(, "max_ulps": 1})", "max_ulp"},
           {entry + R"(, "max_ulp": "1"})", "without quotes"},
           {entry + R"(, "max_ulp": 1, "max_ulp": 9})", "twice"},
           {entry + "}, " + entry + "}", "entry 2: there is already a check check/user/a/f32"}}) {
    write_checks("checks.json", entries);
    expect_refusal("check --cache cache checks.json", 2, {"checks.json", words});
  }
  write_checks("checks.json", entry + "}");
  expect_refusal("check --cache cache checks.json '*/b/*'", 2, {"matches no check"});
  expect_refusal("check --cache cache checks.json --out checks.json", 2, {"overwrite"});
  EXPECT_FALSE(std::filesystem::exists(folder / "cache"));
}

}  // namespace
}  // namespace ulpgate::tests
