// Which GPUs a backend is built for, on machines that are made of a fake nvidia-smi and a fake sysfs.
#include <fmt/format.h>

#include "harness/backend/installation.hpp"
#include "harness/build/architectures.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

class Architectures : public Program {
 protected:
  Architectures() {
    std::filesystem::create_directories(folder / "bin");
    nvidia_smi_prints("No devices were found");
  }

  void nvidia_smi_prints(const std::string& text) const {
    write("bin/nvidia-smi", "#!/bin/sh\necho " + shell_word(text) + "\n");
    std::filesystem::permissions(folder / "bin/nvidia-smi", std::filesystem::perms::owner_all);
  }

  // The first node is the processor's.
  void kfd_lists(std::vector<int> versions) const {
    std::filesystem::remove_all(folder / "sys");
    versions.insert(versions.begin(), 0);
    for (std::size_t i = 0; i < versions.size(); ++i) {
      const std::string node = fmt::format("sys/class/kfd/kfd/topology/nodes/{}", i);
      std::filesystem::create_directories(folder / node);
      write(node + "/properties",
            fmt::format("simd_count 416\ngfx_target_version {}\nvendor_id 4098\n", versions[i]));
    }
  }

  Outcome on_the_machine(const std::string& command) const {
    return shell(
        R"(export PATH="$PWD/bin:$PATH" ULPGATE_SYSFS="$PWD/sys"; unset HSA_OVERRIDE_GFX_VERSION; )" +
        command);
  }

  std::string gpus_of(const std::string& platform, const std::string& variables = "") const {
    return on_the_machine(
               variables + " sh " +
               shell_word(ULPGATE_SOURCE_DIR "/backends/platforms/" + platform + "/machine_gpus.sh"))
        .out;
  }

  // Configures one tree again and again. Returns nothing if that fails.
  std::string chosen_with(const std::string& options) {
    last = on_the_machine("cmake -S " + shell_word(ULPGATE_SOURCE_DIR "/backends") +
                          " -B tree -G Ninja -DULPGATE_EIGEN=OFF -DULPGATE_BACKEND_DIR=$PWD/made " + options);
    return last.status == 0 ? read_text(folder / "made/architecture.txt") : "";
  }
};

TEST_F(Architectures, OfNvidiasGpusAreEachListedOnce) {
  EXPECT_EQ(gpus_of("cuda"), "");
  nvidia_smi_prints("8.0\n10.0\n8.0\n[N/A]");
  EXPECT_EQ(gpus_of("cuda"), "sm_100\nsm_80\n");
  nvidia_smi_prints(
      "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 580.6");
  EXPECT_EQ(gpus_of("cuda"), "");
}

TEST_F(Architectures, OfAmdsGpusAreEachListedOnce) {
  EXPECT_EQ(gpus_of("hip"), "");
  EXPECT_EQ(gpus_of("hip", "HSA_OVERRIDE_GFX_VERSION=10.3.0"), "");
  kfd_lists({90010, 90402, 90402, 110501});
  EXPECT_EQ(gpus_of("hip"), "gfx1151\ngfx90a\ngfx942\n");
  kfd_lists({100301});
  EXPECT_EQ(gpus_of("hip"), "gfx1031\n");
  EXPECT_EQ(gpus_of("hip", "HSA_OVERRIDE_GFX_VERSION=10.3.0"), "gfx1030\n");
}

TEST_F(Architectures, OfTheHostNeedNoOtherScreen) {
  EXPECT_THAT(harness::machine_architectures("host"), testing::IsEmpty());
  EXPECT_TRUE(harness::installed_screen_serves("host", {"native"}));
}

#ifdef ULPGATE_BUILT_CUDA
TEST_F(Architectures, ForCudaAreTheUsersThenTheMachinesThenTheInstallations) {
  EXPECT_EQ(chosen_with("-DULPGATE_PLATFORM=cuda"), "sm_90\n");
  EXPECT_EQ(chosen_with("-DULPGATE_INSTALLED_ARCHITECTURES=sm_86,sm_990"), "sm_86\n");
  nvidia_smi_prints("8.0\n8.9");
  EXPECT_EQ(chosen_with(""), "sm_80 sm_89\n");
  EXPECT_THAT(chosen_with("-DULPGATE_ALL_ARCHITECTURES=ON"),
              testing::StartsWith("sm_75 sm_80 sm_86 sm_89 sm_90"));
  EXPECT_EQ(chosen_with("'-DULPGATE_CUDA_ARCHITECTURES=90;sm_75'"), "sm_90 sm_75\n");
  EXPECT_EQ(chosen_with("-DULPGATE_CUDA_ARCHITECTURES=990"), "");
  EXPECT_THAT(last.err, HasSubstr("sm_990"));
}

TEST_F(Architectures, ThatWereOnceTheDefaultDoNotOutlastIt) {
  nvidia_smi_prints("8.0");
  write(
      "earlier.cmake",
      R"(set(ULPGATE_CUDA_ARCHITECTURES 90 CACHE STRING "Compute capabilities to build for, such as 80;90"))");
  EXPECT_EQ(chosen_with("-C earlier.cmake -DULPGATE_PLATFORM=cuda"), "sm_80\n");
  EXPECT_EQ(chosen_with("-DULPGATE_CUDA_ARCHITECTURES=90"), "sm_90\n");
  EXPECT_EQ(chosen_with(""), "sm_90\n");
}

TEST_F(Architectures, ThatTheCompilerLacksStopABuildWithTheCause) {
  nvidia_smi_prints("99.0");
  const Outcome built = on_the_machine("ulpgate build --platform cuda --only libm --out x");
  EXPECT_EQ(built.status, 3);
  EXPECT_THAT(built.err, testing::ContainsRegex("machine's[ \n]+sm_990"));
  EXPECT_EQ(chosen_with("-DULPGATE_PLATFORM=cuda"), "sm_90\n");
  EXPECT_THAT(last.err, HasSubstr("sm_990"));
}

TEST_F(Architectures, ThatTheInstallationLacksNeedAnotherScreen) {
  const std::vector<std::string> installed = harness::installed_architectures("cuda");
  ASSERT_FALSE(installed.empty());
  EXPECT_TRUE(harness::installed_screen_serves("cuda", {installed[0], installed[0].substr(3)}));
  EXPECT_FALSE(harness::installed_screen_serves("cuda", {installed[0], "sm_990"}));
}
#endif

#ifdef ULPGATE_BUILT_HIP
TEST_F(Architectures, ForHipIncludeOneThatCanBeEmulatedUnlessTheyAreNamed) {
  EXPECT_EQ(chosen_with("-DULPGATE_PLATFORM=hip -DCMAKE_CXX_COMPILER=hipcc"), "gfx90a gfx1030\n");
  kfd_lists({100301});
  EXPECT_EQ(chosen_with(""), "gfx1031 gfx90a\n");
  kfd_lists({990000});
  EXPECT_EQ(chosen_with("-DULPGATE_INSTALLED_ARCHITECTURES=gfx90a:xnack-"), "gfx90a:xnack-\n");
  EXPECT_THAT(last.err, HasSubstr("gfx9900"));
  EXPECT_EQ(chosen_with("-DULPGATE_HIP_ARCHITECTURES=gfx1030"), "gfx1030\n");
}

TEST_F(Architectures, OfTheMachineAreWhatUlpgateBuildsFor) {
  kfd_lists({90010});
  const Outcome built = on_the_machine("ulpgate build --platform hip --only intrinsic --out x");
  ASSERT_EQ(built.status, 0) << built.err;
  const std::string module = read_text(folder / "x/intrinsic.so");
  EXPECT_NE(module.find("amdhsa--gfx90a"), std::string::npos);
  EXPECT_EQ(module.find("amdhsa--gfx1030"), std::string::npos);
}
#endif

}  // namespace
}  // namespace ulpgate::tests
