// What a runner keeps from case to case, and what it takes from a platform's facts.
#include <gmock/gmock.h>

#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "harness/runner.hpp"

namespace ulpgate::harness::runner_test {
namespace {

TEST(Runner, TwoCasesOfOneNameDoNotShareTheirTruths) {
  const Backend backend(installed_backend("host"));
  Runner runner(backend);
  const auto first_truth = [&](const char* truth, const char* range) {
    const Case subject = case_of({"", truth, "f16", "", range, "mine"});
    const Exact exact = runner.inputs_with_truth(subject, Effort::quick, 0).at(0).truth.value();
    return scaled(exact.head, exact.exponent);
  };
  EXPECT_EQ(first_truth("sqrt", "4:4"), 2);
  EXPECT_EQ(first_truth("exp2", "4:4"), 16);
  EXPECT_EQ(first_truth("exp2", "5:5"), 32);
}

TEST(Platforms, EachFolderDescribesItselfAndTheHostIsTriedLast) {
  std::vector<std::string> folders;
  for (const auto& item : std::filesystem::directory_iterator(ULPGATE_SOURCE_DIR "/backends/platforms")) {
    if (item.is_directory()) folders.push_back(item.path().filename());
  }
  EXPECT_THAT(platform_names(), testing::UnorderedElementsAreArray(folders));
  EXPECT_EQ(platforms().back().name, "host");
  for (const Platform& platform : platforms()) {
    EXPECT_GT(platform.usual_device.speed, 0) << platform.name;
    EXPECT_GT(platform.usual_device.lanes, 0) << platform.name;
  }
}

TEST(Platforms, ADeviceMaySayThatItIsSlow) {
  const DeviceFacts facts = find_platform("hip")->usual_device.updated_with({{"speed", "2e6"}});
  EXPECT_EQ(facts.speed, 2e6);
  EXPECT_EQ(facts.lanes, 64);
}

}  // namespace
}  // namespace ulpgate::harness::runner_test
