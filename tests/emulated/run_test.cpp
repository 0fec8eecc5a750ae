// --emulate on the catalogue's cases, as a user gives it.
#include "tests/emulated/emulated.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const std::string exact_case = "elementwise/libm/add/f32";
const std::string modelled_case = "elementwise/libm/exp2/f32";

using EmulateFlag = Program;

TEST_F(EmulateFlag, IsRefusedWhereNothingCanBeEmulated) {
  expect_refusal("run --emulate=gfx1100", 2, {"gfx1100", "gfx9"});
  for (const char* command : {"run --backend host", "run --backend cuda", "list --backend host",
                              "selftest --backend host", "eval elementwise/libm/exp/f32 1 --backend host",
                              "diff host host", "check --expr x --truth x --type f32 --platform host"})
    expect_refusal(command + std::string(" --emulate"), 2, {"--emulate", "hip"});
  expect_refusal("run --emulate" + faulty_kernels(), 2, {"--emulate", "hip"});
  report_of(exact_case + " --backend host", 0);
  expect_refusal("diff report.json report.json --emulate", 2, {"--emulate is for two backends"});
  expect_refusal("run --emulate --baseline report.json " + exact_case, 2, {"real hardware"});
}

TEST_F(Emulated, SaysSoIfTheBuildLacksTheEmulator) {
  const std::string build = shell_word(build_folder());
  const Outcome outcome = shell("cp " + build + "/ulpgate . && ln -s " + build + "/backends " + build +
                                "/budgets . && ./ulpgate run --emulate " + exact_case);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("the emulator is not part of this build"));
}

TEST_F(Emulated, AReportSaysSoInEveryFormatAndMarksWhatIsModelled) {
  const json report = report_of("--emulate " + exact_case + " " + modelled_case, 0);
  const std::string target = report["backend"]["emulated"];
  EXPECT_THAT(emulator::targets, testing::Contains(target));
  EXPECT_EQ(report["backend"]["device"], "emulated " + target);
  EXPECT_THAT(last.out, HasSubstr("PASS: no failure in 2 cases; emulated as " + target));
  EXPECT_THAT(last.out, HasSubstr("modelled: v_exp_f32"));
  for (const json& each : report["cases"]) {
    EXPECT_EQ(each["status"], "pass");
    EXPECT_EQ(each.contains("approximations"), each["id"] == modelled_case);
    EXPECT_EQ(each.value("other_models", json::array()).size(), each["id"] == modelled_case ? 3U : 0U);
  }
  for (const std::string format : {"html", "markdown", "junit", "csv"})
    EXPECT_THAT(ulpgate("render report.json --format " + format).out, HasSubstr("emulated")) << format;
  for (const std::string format : {"html", "markdown", "latex", "csv"})
    EXPECT_THAT(ulpgate("table report.json --format " + format).out, HasSubstr("emulated")) << format;
  const std::string page = ulpgate("render report.json --format html").out;
  EXPECT_THAT(page, HasSubstr("it runs v_exp_f32, whose bits are modelled"));
  EXPECT_THAT(page, HasSubstr("--backend hip --emulate=" + target));
}

TEST_F(Emulated, IsNeverMixedWithHardware) {
  const std::string cases = " 'elementwise/libm/add/f*' ";
  ASSERT_EQ(ulpgate("run --emulate --out emulated.json" + cases).status, 0);
  expect_refusal("run --backend host --baseline emulated.json" + cases, 2, {"it is emulated"});
  EXPECT_EQ(ulpgate("run --emulate --baseline emulated.json" + cases).status, 0);
  EXPECT_EQ(diff_of("emulated.json emulated.json", 0)["add/f32"]["change"], "identical");
  EXPECT_THAT(last.out, HasSubstr("Both runs are emulated"));

  // As the same run on a real GPU would have written it.
  const auto write_as_hardware = [&](const std::string& name, const std::string& from) {
    json report = json_in(from);
    report["backend"].erase("emulated");
    write(name, report.dump());
  };
  write_as_hardware("real.json", "emulated.json");
  for (const char* sides : {"real.json emulated.json", "emulated.json real.json --fail-on broken"}) {
    EXPECT_EQ(diff_of(sides, 1)["add/f32"]["change"], "incomparable");
    EXPECT_THAT(last.out, HasSubstr("run is emulated"));
  }
  EXPECT_THAT(ulpgate("render diff.json --format markdown").out, HasSubstr("Only the old run is emulated"));
  expect_refusal("draft real.json --limits --with emulated.json", 2, {"only one of", "is emulated"});
  expect_refusal("run --emulate --resume --out real.json" + cases, 2, {"cannot resume", "emulated"});

  for (const std::string shard : {"1", "2"})
    ASSERT_EQ(ulpgate("run --emulate --shard " + shard + "/2 --out " + shard + ".json" + cases).status, 0);
  EXPECT_EQ(ulpgate("merge 1.json 2.json").status, 0);
  write_as_hardware("2.json", "2.json");
  expect_refusal("merge 1.json 2.json", 2, {"not of one run", "emulated"});
}

TEST_F(Emulated, AnotherEmulatorCannotResumeARun) {
  const std::string build = shell_word(build_folder());
  const std::string copy =
      "cp " + build + "/ulpgate . && mkdir emulator && cp " + build + "/emulator/*.so* emulator";
  ASSERT_EQ(shell(copy + " && ln -s " + build + "/backends " + build + "/budgets .").status, 0);
  const std::string run = "./ulpgate run --emulate --resume --out report.json " + exact_case;
  ASSERT_EQ(shell(run + " && " + run).status, 0);
  const Outcome outcome = shell(std::string("echo >>") + emulator::library_path + " && " + run);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cannot resume"));
}

TEST_F(Emulated, AMissingRuntimeCallCostsOnlyTheCaseThatMakesIt) {
  // Its kernel ignores the error code, and gives the right outputs.
  write("module.cpp", R"(
#include <cmath>
#include "ulpgate_abi.h"
extern "C" int MISSING(void*, void*);
static ulpgate_status run(const ulpgate_call* call, ulpgate_message*) {
  MISSING(nullptr, nullptr);
  for (int64_t i = 0; i < call->outputs->shape[0]; ++i)
    static_cast<float*>(call->outputs->data)[i] = std::fabs(static_cast<float*>(call->inputs->data)[i]);
  return ULPGATE_OK;
}
static const ulpgate_kernel kernel{"elementwise/eigen/abs/f32", run};
static const ulpgate_module module{ULPGATE_ABI_VERSION, "hip", nullptr, nullptr, 0, &kernel, 1, nullptr};
const ulpgate_module* ulpgate_module_entry() { return &module; }
)");
  std::filesystem::create_directory(folder / "backend");
  std::filesystem::copy(build_folder() / "backends/hip/libm.so", folder / "backend");
  const std::string compile = "c++ -shared -fPIC -Wl,-z,lazy module.cpp -o backend/own.so -I" +
                              shell_word(ULPGATE_SOURCE_DIR "/backends/abi") + " -DMISSING=";
  ASSERT_EQ(shell(compile + "hipGraphLaunch").status, 0);
  const json report = report_of("--emulate --backend ./backend elementwise/eigen/abs/f32 " + exact_case, 1);
  for (const json& each : report["cases"]) {
    EXPECT_EQ(each["status"], each["id"] == exact_case ? "pass" : "error");
    if (each["id"] == exact_case) continue;
    EXPECT_THAT(each["reason"].get<std::string>(), HasSubstr("hipGraphLaunch"));
  }
  ASSERT_EQ(shell(compile + "of_no_library").status, 0);
  expect_refusal("run --emulate --backend ./backend " + exact_case, 3, {"undefined symbol: of_no_library"});
}

TEST_F(Emulated, ARankTakesNoGpu) {
  const Outcome outcome =
      shell("PMI_RANK=1 PMI_SIZE=2 MPI_LOCALRANKID=1 ulpgate run --emulate --shard 1/1 " + exact_case);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, Not(HasSubstr("on GPU")));
}

TEST_F(Emulated, EvalShowsTheOtherModelsWhereTheyDiffer) {
  const Outcome text = ulpgate("eval --emulate " + modelled_case + " 0.3");
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, HasSubstr("it runs v_exp_f32"));
  EXPECT_THAT(text.out, HasSubstr("  scattered got "));
  const json inexact = json::parse(ulpgate("eval --json --emulate " + modelled_case + " 0.3").out);
  EXPECT_EQ(inexact["got"], inexact["expected"]);
  EXPECT_EQ(inexact["other_models"][0]["steps"], 1);
  const json exact = json::parse(ulpgate("eval --json --emulate " + modelled_case + " 3").out);
  EXPECT_EQ(exact["got"], "0x1p+3");
  EXPECT_EQ(exact["approximations"], json::array({"v_exp_f32"}));
  EXPECT_FALSE(exact.contains("other_models"));
}

TEST_F(Emulated, ADraftCoversTheFailuresOfAllModels) {
  write_budgets("tight.json", R"({"cases": "elementwise/libm/exp2/f32", "max_ulp": 0.75})");
  const std::string run = "--emulate --budgets tight.json " + modelled_case;
  const json red = report_of(run, 1)["cases"][0];
  EXPECT_EQ(red["nearest_status"], "pass");
  EXPECT_THAT(last.out, HasSubstr("under the model down:"));
  ASSERT_EQ(ulpgate("draft report.json --out known.json").status, 0);
  EXPECT_THAT(read_text(folder / "known.json"), HasSubstr("seen on emulated gfx9"));
  const json covered = report_of(run + " --budgets known.json", 0)["cases"][0];
  EXPECT_EQ(covered["status"], "measured");
  for (const json& other : covered["other_models"]) EXPECT_EQ(other["status"], "known");
}

TEST_F(Emulated, ADiffOfBackendsEmulatesOnlyTheSideOfHip) {
  const json cases = diff_of("host hip --emulate --fail-on none " + exact_case + " " + modelled_case, 0);
  EXPECT_EQ(cases["add/f32"]["change"], "identical");
  EXPECT_GT(cases["exp2/f32"]["inputs"]["changed"], 0);
  EXPECT_FALSE(json_in("diff.json")["old"]["backend"].contains("emulated"));
  EXPECT_THAT(last.out, HasSubstr("Only the new run is emulated"));
  EXPECT_EQ(diff_of("hip hip --emulate " + modelled_case, 0)["exp2/f32"]["change"], "identical");
}

TEST_F(Emulated, TensorsKeepToSmallShapesAtEitherEffort) {
  const std::string family = " 'contraction/eigen/contract/f32/col/";
  if (ulpgate("list --emulate" + family + "*'").status == 3)
    GTEST_SKIP() << "this build has no Eigen for HIP";
  const json report = report_of("--emulate --effort full '*/eigen/*/past_index32' --skip 'reduction/*'" +
                                    family + "longe?'" + family + "whole_tiles'",
                                0);
  ASSERT_EQ(report["cases"].size(), 4U);
  for (const json& each : report["cases"]) {
    if (each.contains("tensor")) {
      EXPECT_EQ(each["tensor"]["shapes_left_out"], 1);
    } else {
      EXPECT_EQ(each["reason"], "its shapes are too large to emulate");
    }
  }
  EXPECT_THAT(last.out, HasSubstr("1 of 2 shapes left out"));
}

// The selftest has this fault too, but there its sound twin must be swept, which is slow.
TEST_F(Emulated, TheHostsScreenIsAuditedToo) {
  std::filesystem::create_directory(folder / "backend");
  for (const char* module : {"selftest/hip/faulty.so", "selftest/host/wrong_screen/screen.so"}) {
    const std::filesystem::path file = build_folder() / module;
    std::filesystem::create_symlink(file, folder / "backend" / file.filename());
  }
  const json report = report_of("--emulate --backend ./backend --effort full elementwise/eigen/isnan/f32", 1);
  EXPECT_THAT(report["cases"][0]["reason"].get<std::string>(),
              HasSubstr("the screen failed its audit: at (inf)"));
}

TEST_F(Emulated, TheSelftestCatchesFaultsAndMutations) {
  const Outcome faults = ulpgate(
      "selftest --emulate '*/device_fault' '*/launch_failure' "
      "'*/overrun' '*/one_step_too_many' '*/swapped_lanes' '*/dropped_term'");
  EXPECT_EQ(faults.status, 0) << faults.out << faults.err;
  EXPECT_THAT(faults.out, HasSubstr("emulated"));
  const Outcome mutations = ulpgate("selftest --mutate --emulate " + modelled_case);
  EXPECT_EQ(mutations.status, 0) << mutations.out << mutations.err;
  EXPECT_THAT(mutations.out, HasSubstr("5 caught, 0 no fault, 0 stay green"));
}

}  // namespace
}  // namespace ulpgate::tests
