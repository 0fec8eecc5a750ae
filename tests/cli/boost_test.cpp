// Boost.Math is tested only where a build is given its folder.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using BoostOption = Program;

TEST_F(BoostOption, NeedsBoostsFolderAndAPlatformThatBoostServes) {
  expect_refusal("build --platform host --boost . --out x", 2, {"--boost", "holds no boost/math"});
  expect_refusal("build --platform hip --arch gfx90a --boost . --out x", 2, {"--boost", "HIP"});
}

TEST_F(BoostOption, ABackendWithoutItSaysHowToGetIt) {
  std::filesystem::create_directory(folder / "plain");
  std::filesystem::copy(build_folder() / "backends/host/libm.so", folder / "plain");
  const Outcome outcome = ulpgate("run special/boost/erf/f32 --backend ./plain");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr("ulpgate build --boost"));
}

}  // namespace
}  // namespace ulpgate::tests
