// Which AMD GPUs a HIP backend accepts, and how it names their driver.
#include "backends/platforms/hip/kernel_driver.hpp"
#include "backends/platforms/hip/target.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

TEST(AmdTarget, NeedsTheWholeProcessor) {
  EXPECT_TRUE(amd::any_runs_on("gfx90a gfx1030", "gfx1030"));
  EXPECT_TRUE(amd::any_runs_on("gfx90a gfx1030", "gfx90a:sramecc+:xnack-"));
  EXPECT_FALSE(amd::any_runs_on("gfx90a gfx1030", "gfx1031"));
  EXPECT_FALSE(amd::any_runs_on("gfx1030", "gfx103"));
  EXPECT_FALSE(amd::any_runs_on("gfx103", "gfx1030"));
  EXPECT_FALSE(amd::any_runs_on("gfx90a", ""));
  EXPECT_FALSE(amd::any_runs_on("", "gfx90a"));
}

TEST(AmdTarget, NeedsEachFeatureThatItSets) {
  constexpr std::string_view device = "gfx90a:sramecc+:xnack-";
  EXPECT_TRUE(amd::runs_on("gfx90a:xnack-", device));
  EXPECT_TRUE(amd::runs_on("gfx90a:xnack-:sramecc+", device));
  EXPECT_FALSE(amd::runs_on("gfx90a:xnack+", device));
  EXPECT_FALSE(amd::runs_on("gfx90a:sramecc-:xnack-", device));
  EXPECT_FALSE(amd::runs_on("gfx90a:xnack-", "gfx90a"));
  EXPECT_TRUE(amd::any_runs_on("gfx90a:xnack+ gfx90a:xnack-", device));
  EXPECT_FALSE(amd::any_runs_on("gfx90a:xnack+ gfx942:xnack-", device));
}

TEST(AmdTarget, ThatIsGenericRunsOnItsFamilyAlone) {
  const std::pair<const char*, const char*> families[] = {{"gfx9-generic", "gfx906:sramecc+:xnack-"},
                                                          {"gfx9-4-generic", "gfx942:sramecc+:xnack-"},
                                                          {"gfx10-1-generic", "gfx1012:xnack-"},
                                                          {"gfx10-3-generic", "gfx1031"},
                                                          {"gfx11-generic", "gfx1151"},
                                                          {"gfx12-generic", "gfx1201"}};
  for (const auto& family : families) {
    for (const auto& other : families)
      EXPECT_EQ(amd::runs_on(family.first, other.second), &family == &other) << family.first << other.second;
    EXPECT_FALSE(amd::runs_on(family.first, "gfx90a:sramecc+:xnack-"));
    EXPECT_FALSE(amd::runs_on(family.first, "gfx908"));
  }
  EXPECT_TRUE(amd::runs_on("gfx9-4-generic:xnack-", "gfx950:sramecc+:xnack-"));
  EXPECT_FALSE(amd::runs_on("gfx9-4-generic:xnack+", "gfx950:sramecc+:xnack-"));
}

using AmdDriver = Program;

TEST_F(AmdDriver, IsNamedOnlyWhereItIsLoaded) {
  const std::string module = folder / "amdgpu";
  EXPECT_EQ(amd::kernel_driver(module), "");
  shell("mkdir amdgpu");
  EXPECT_EQ(amd::kernel_driver(module) + "\n", "amdgpu of Linux " + shell("uname -r").out);
  write("amdgpu/version", "6.12.12\n");
  EXPECT_EQ(amd::kernel_driver(module), "amdgpu 6.12.12");
}

}  // namespace
}  // namespace ulpgate::tests
