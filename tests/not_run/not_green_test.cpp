// What could not run is not green: a case, a kernel, a library, memory, or a whole GPU.
#include <fmt/format.h>

#include "backends/kernels/loaded_library.hpp"
#include "harness/worker/present_gpu.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

class NotRun : public Program {
 protected:
  // Adds a module to the folder `name`. Its one kernel gives this status and writes nothing.
  void add_module(const std::string& name, const std::string& kernel, const std::string& status) const {
    fs::create_directory(folder / name);
    write("own.c", fmt::format(R"(#include "backends/abi/ulpgate_abi.h"
static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {{ return {}; }}
static const ulpgate_kernel kernel = {{"{}", run}};
static const ulpgate_module table = {{ULPGATE_ABI_VERSION, "host", 0, 0, 0, &kernel, 1, 0}};
const ulpgate_module* ulpgate_module_entry(void) {{ return &table; }}
)",
                               status, kernel));
    const Outcome built =
        shell(fmt::format("cc -shared -fPIC -I{} own.c -o {}/own.so", shell_word(ULPGATE_SOURCE_DIR), name));
    ASSERT_EQ(built.status, 0) << built.err;
  }

  const std::string present = " elementwise/libm/exp/f32";
  const std::string lacking = " elementwise/libm/rcbrt/f32";
};

TEST_F(NotRun, ACaseNamedInFullMustRun) {
  const json report = report_of("--backend host" + present + lacking, 1);
  EXPECT_EQ(report["summary"]["fail"], 1);
  EXPECT_THAT(last.out, HasSubstr("FAIL" + lacking + ": it was named in full"));
  report_of("--backend host '*/libm/exp/f32'" + lacking, 1);
  report_of("--backend host" + lacking, 3);
  report_of("--backend host '*/libm/rcbrt/f32'" + present, 0);
  report_of("--backend host" + present + lacking + " --skip" + lacking, 0);
  EXPECT_EQ(ulpgate("diff host host" + present + lacking).status, 1);
  EXPECT_EQ(ulpgate("diff host host '*/libm/rcbrt/f32'" + present).status, 0);
}

TEST_F(NotRun, NeitherResumingNorABaselineExcusesANamedCase) {
  report_of("--backend host '*/libm/rcbrt/f32'" + present, 0);
  const std::string run = "run --backend host" + present + lacking;
  expect_refusal(run + " --out report.json --resume", 2, {"named in full"});
  EXPECT_EQ(ulpgate(run + " --out red.json").status, 1);
  for (const char* baseline : {"report.json", "red.json"})
    EXPECT_EQ(ulpgate(run + " --regressions-only --baseline " + baseline).status, 1) << baseline;
}

TEST_F(NotRun, ANamedCaseFailsItsRankAndTheMerge) {
  const auto statuses_of_ranks = [&](const std::string& cases) {
    std::vector<int> statuses;
    for (const int rank : {0, 1}) {
      statuses.push_back(
          shell(fmt::format("SLURM_STEP_NUM_TASKS=2 SLURM_LOCALID=0 SLURM_PROCID={} ulpgate run "
                            "--backend host --shard auto --out r.json{}",
                            rank, cases))
              .status);
    }
    return statuses;
  };
  EXPECT_THAT(statuses_of_ranks(present + lacking), testing::UnorderedElementsAre(0, 1));
  EXPECT_EQ(ulpgate("merge r.shard-*").status, 1);
  EXPECT_THAT(statuses_of_ranks(lacking), testing::Each(3));
  EXPECT_EQ(ulpgate("merge r.shard-*").status, 3);
}

TEST_F(NotRun, AKernelThatNoCaseCallsIsRefused) {
  make_pretend_gpu();
  fs::remove(folder / "pretend/platform.so");
  add_module("pretend", "elementwise/libm/rcbrt/fp32", "ULPGATE_OK");
  for (const std::string& command :
       std::vector<std::string>{"run" + present + " --backend", "list --backend",
                                "eval" + present + " 1 --backend", "selftest --backend", "diff host"})
    expect_refusal(command + " pretend", 2, {"'elementwise/libm/rcbrt/fp32'", "nearest:" + lacking});
  for (const auto& [kernel, advice] :
       {std::pair("elementwise/libm/rcbrt", "nearest: "),
        std::pair("reduction/eigen/sum/f32/col/inner", "kernel reduction/eigen/sum/f32 ")}) {
    add_module("pretend", kernel, "ULPGATE_OK");
    expect_refusal("list --backend pretend", 2, {advice});
  }
  add_module("pretend", "reduction/eigen/sum/f32", "ULPGATE_OK");
  EXPECT_THAT(ulpgate("list --backend pretend").out, HasSubstr("reduction/eigen/sum/f32/col/inner\n"));
}

TEST_F(NotRun, EveryKernelOfOursServesACase) {
  for (const char* backend : {"backends/host", "selftest/host", "selftest/host/wrong_screen",
                              "faulty/host/kernels", "faulty/host/screen"}) {
    last = ulpgate("list --backend " + shell_word(build_folder() / backend));
    EXPECT_EQ(last.status, 0) << last.err;
  }
}

TEST_F(NotRun, BusyMemoryIsAnErrorAndASmallDeviceIsNot) {
  make_pretend_gpu();
  const auto status_on_device_of = [&](const std::string& total, const std::string& id) {
    last = shell(
        fmt::format("PRETEND_BYTES=1000 {} ulpgate run '{}*' --effort full --backend pretend --out r.json",
                    total.empty() ? "" : "PRETEND_TOTAL_BYTES=" + total, id));
    return results_in("r.json")["cases"][0]["status"];
  };
  for (const auto& [kernel, id] :
       {std::pair("reduction/eigen/sum/f32", "reduction/eigen/sum/f32/past_index32"),
        std::pair("reduction/eigen/sum/f32", "reduction/eigen/sum/f32/row/13x13"),
        std::pair("elementwise/eigen/constant/i8/past_index32",
                  "elementwise/eigen/constant/i8/past_index32")}) {
    SCOPED_TRACE(id);
    add_module("pretend", kernel, "ULPGATE_OK");
    EXPECT_EQ(status_on_device_of("80000000000", id), "error");
    EXPECT_EQ(last.status, 1);
    EXPECT_EQ(status_on_device_of("", id), "error");
    EXPECT_EQ(status_on_device_of("100", id), "unsupported");
  }
}

TEST_F(NotRun, OnlyALibraryThatIsAbsentIsUnsupported) {
  write("f.c", "void f(void) {}\n");
  write("cut.so", "not a library");
  ASSERT_EQ(shell("cc -shared -fPIC f.c -o sound.so && cp sound.so libpart.so && "
                  "cc -shared -fPIC f.c -L. -Wl,--no-as-needed -lpart -o needy.so && rm libpart.so")
                .status,
            0);
  const auto status_of = [](const std::string& file, const char* function) -> ulpgate_status {
    try {
      kernels::LoadedLibrary(file).find<void()>(function);
      return ULPGATE_OK;
    } catch (const kernels::LibraryError& refusal) {
      return refusal.status;
    }
  };
  EXPECT_EQ(status_of(folder / "sound.so", "f"), ULPGATE_OK);
  EXPECT_EQ(status_of("libnot_installed.so.9", "f"), ULPGATE_UNSUPPORTED);
  EXPECT_EQ(status_of(folder / "sound.so", "g"), ULPGATE_FAULT);
  EXPECT_EQ(status_of(folder / "needy.so", "f"), ULPGATE_FAULT);
  EXPECT_EQ(status_of(folder / "cut.so", "f"), ULPGATE_FAULT);

  const kernels::LoadedLibrary sound(folder / "sound.so");
  EXPECT_NO_THROW(sound.require_part("sound.so"));
  EXPECT_THROW(sound.require_part("libpart.so"), kernels::LibraryError);
}

TEST_F(NotRun, LinuxShowsWhetherThereIsAGpu) {
  for (const char* each : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"})
    unsetenv(each);
  const auto shows = [&](const char* platform) { return harness::sign_of_gpu(platform, folder).has_value(); };
  const std::string card = "sys/bus/pci/devices/0000:01:00.0/";
  fs::create_directories(folder / card);
  write(card + "vendor", "0x10de\n");
  write(card + "class", "0x040300\n");  // a card's sound
  EXPECT_FALSE(shows("cuda"));
  write(card + "class", "0x030200\n");
  EXPECT_TRUE(shows("cuda"));
  EXPECT_FALSE(shows("hip"));
  fs::create_symlink("../../drivers/nvidia", folder / card / "driver");
  EXPECT_FALSE(shows("cuda"));

  ASSERT_EQ(shell("mkdir dev && touch dev/nvidia3 dev/kfd").status, 0);
  EXPECT_TRUE(shows("hip"));
  for (const auto& [visible, is_shown] :
       {std::pair("7", true), std::pair("", false), std::pair("-1", false)}) {
    setenv("CUDA_VISIBLE_DEVICES", visible, 1);
    EXPECT_EQ(shows("cuda"), is_shown) << visible;
  }
  unsetenv("CUDA_VISIBLE_DEVICES");
}

TEST_F(NotRun, AGpuThatCannotBeUsedIsNotReplacedByTheHost) {
  if (shell("unshare -rm mount -t tmpfs none /dev").status != 0)
    GTEST_SKIP() << "this user may not have a /dev of its own";
  const auto with_device = [&](const char* device, const std::string& arguments) {
    write("inside.sh",
          fmt::format("touch null && mount --bind /dev/null null && mount -t tmpfs none /dev && "
                      "touch /dev/null /dev/{} && mount --bind null /dev/null || exit 99\n"
                      "unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES\nulpgate {}\n",
                      device, arguments));
    last = shell("unshare -rm sh inside.sh");
    return last.status;
  };
  for (const char* device : {"nvidia0", "kfd"}) {
    for (const std::string& command :
         std::vector<std::string>{"run" + present, "eval" + present + " 1", "selftest",
                                  "check --expr x --truth x --type f16 --cache c"}) {
      EXPECT_EQ(with_device(device, command), 3) << command;
      EXPECT_THAT(last.err, HasSubstr("cannot run"));
    }
    EXPECT_EQ(with_device(device, "run --backend host" + present), 0) << last.err;
  }
}

TEST_F(NotRun, ClosedStreamsAreNoFault) {
  const json usual = report_of("--backend host" + present, 0)["cases"][0]["digest"];
  for (const char* closed : {"<&- >&-", ">&- 2>&-", "<&- >&- 2>&-"}) {
    EXPECT_EQ(shell("rm -f r.json; ulpgate run --backend host --out r.json" + present + " " + closed).status,
              0);
    EXPECT_EQ(results_in("r.json")["cases"][0]["digest"], usual) << closed;
  }
}

}  // namespace
}  // namespace ulpgate::tests
