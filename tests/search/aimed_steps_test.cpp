// The steps of an aimed scan, against a plain walk over every step.
#include "backends/kernels/aimed_steps.hpp"

#include <gtest/gtest.h>

#include <random>

namespace ulpgate::kernels {
namespace {

TEST(AimedSteps, AreJustThoseOnTheArc) {
  std::mt19937_64 random(1);
  int aimed = 0;
  for (int trial = 0; trial < 300; ++trial) {
    // Multiples of 2^-32, so that the plain walk is exact.
    const auto start = static_cast<std::uint32_t>(random());
    const auto slope = static_cast<std::uint32_t>(random());
    const std::uint32_t width = (1U << 25) + random() % (1U << 29);
    AimedSteps steps(start * 0x1p-32 - 7, slope * 0x1p-32 + 3, width * 0x1p-32);
    std::vector<std::uint32_t> on_the_arc;
    std::vector<std::uint32_t> visited;
    for (std::uint32_t step = 0; on_the_arc.size() < 256; ++step) {
      if (start + step * slope >= width) continue;
      on_the_arc.push_back(step);
      visited.push_back(steps.step());
      steps.advance();
    }
    if (visited.back() == visited.size() - 1) continue;
    ++aimed;
    EXPECT_EQ(visited, on_the_arc) << start << " " << slope << " " << width;
  }
  EXPECT_GT(aimed, 280);
}

TEST(AimedSteps, AreAllStepsWhereTheArcIsOutOfReach) {
  for (const double slope : {0.0, 1.0, 0.5, 0x1p-30}) {
    AimedSteps steps(0.25, slope, 0.01);
    for (std::uint32_t step = 0; step < 10; ++step, steps.advance()) EXPECT_EQ(steps.step(), step) << slope;
  }
}

}  // namespace
}  // namespace ulpgate::kernels
