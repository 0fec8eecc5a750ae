#include "harness/inputs/inputs.hpp"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "references/values.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::harness {
namespace {

Inputs quick_inputs(const std::string& id, std::uint64_t seed = 0) {
  return fixed_inputs(suites::case_named(id), Effort::quick, seed);
}

bool tries(const std::string& id, const std::vector<std::string>& arguments) {
  return std::ranges::binary_search(quick_inputs(id).points,
                                    parse_point(suites::case_named(id).signature, arguments));
}

TEST(Inputs, DependOnTheSeedAndNotOnThreads) {
  const std::string id = "elementwise/libm/pow/f64";
  const Inputs alone = tbb::task_arena(1).execute([&] { return quick_inputs(id); });
  EXPECT_TRUE(quick_inputs(id).points == alone.points);
  EXPECT_FALSE(quick_inputs(id, 1).points == alone.points);
}

TEST(Inputs, HoldTheFunctionsOwnThresholdsAndZeros) {
  EXPECT_TRUE(tries("elementwise/libm/exp/f32", {"0x1.62e42ep+6"}));
  EXPECT_TRUE(tries("elementwise/libm/exp/f32", {"0x1.62e430p+6"}));
  EXPECT_TRUE(tries("elementwise/libm/exp/f64", {"-0x1.74910d52d3051p+9"}));
  EXPECT_TRUE(tries("special/libm/j0/f64", {"2.404825557695772768621631879"}));
  EXPECT_TRUE(tries("elementwise/libm/fma/f32", {"-0", "inf", "bits:0x7f800001"}));
}

TEST(Inputs, AreAllOfA16BitType) {
  const Inputs inputs = quick_inputs("elementwise/libm/exp/bf16");
  EXPECT_TRUE(inputs.exhaustive);
  EXPECT_EQ(inputs.points.size(), 65536U);
}

}  // namespace
}  // namespace ulpgate::harness
