// Known failures are keyed by the release of ROCm's device libraries, so it must be right or absent.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using OcmlRelease = Program;

TEST_F(OcmlRelease, IsThatOfTheInstallationThatHoldsTheFile) {
  write("ask.cmake", "cmake_policy(VERSION 3.22)\ninclude(\"" ULPGATE_SOURCE_DIR
                     "/backends/platforms/hip/ocml_release.cmake\")\n"
                     "ulpgate_ocml_release(release \"${file}\")\nmessage(NOTICE \"[${release}]\")\n");
  const auto release_of = [&](const std::string& path) {
    return shell("cmake -Dfile=" + shell_word(folder / path) + " -P ask.cmake").err;
  };
  ASSERT_EQ(
      shell(
          "for root in amd conda bare; do mkdir -p $root/lib/bitcode && touch $root/lib/bitcode/ocml.bc; done"
          " && mkdir amd/.info conda/conda-meta && echo 6.4.3-128 >amd/.info/version"
          " && touch conda/conda-meta/rocm-device-libs-6.3.3-h5888daf_0.json"
          " && ln -s ../conda/lib/bitcode/ocml.bc amd/ocml.bc")
          .status,
      0);
  EXPECT_EQ(release_of("amd/lib/bitcode/ocml.bc"), "[6.4.3]\n");
  EXPECT_EQ(release_of("conda/lib/bitcode/ocml.bc"), "[6.3.3]\n");
  EXPECT_EQ(release_of("amd/ocml.bc"), "[6.3.3]\n");
  EXPECT_EQ(release_of("bare/lib/bitcode/ocml.bc"), "[]\n");
  EXPECT_EQ(release_of("amd/absent.bc"), "[]\n");
}

}  // namespace
}  // namespace ulpgate::tests
