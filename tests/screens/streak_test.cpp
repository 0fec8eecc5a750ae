// A screen that tries streaks first, as a GPU's does, against the same screen without them.
#include <gtest/gtest.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <random>

#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "reports/json.hpp"
#include "suites/catalogue.hpp"
#include "tests/screens/output_faults.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::harness {
namespace {

// Each fault is planted at every input, and then at a single one, which a streak could more easily overlook.
void expect_streaks_change_nothing(const Case& subject, std::initializer_list<Bits> firsts) {
  static const Backend plain(installed_backend("host"));
  static const Backend with_streaks(tests::build_folder() / "faulty/host/streaks");
  constexpr Bits length = 4096;  // two streaks of the host's
  const Format format = format_of(subject.signature.result);
  std::array sweepers{Sweeper(plain), Sweeper(with_streaks)};
  const std::array screens{find_screen(plain, subject).value(), find_screen(with_streaks, subject).value()};
  std::mt19937_64 random(1);
  for (const Bits first : firsts) {
    std::vector<Bits> right;
    for (Bits i = 0; i < length; ++i)
      right.push_back(
          round_to(format, subject.truth_at(point_at(subject.signature, first + i)).value_or(Exact{})));
    for (const OutputFault& fault : output_faults) {
      for (const bool everywhere : {true, false}) {
        std::vector<Bits> outputs = right;
        const Bits chosen = random() % length;
        for (Bits i = 0; i < length; ++i)
          outputs[i] = everywhere || i == chosen ? fault.spoil(format, right[i], random()) : right[i];
        const Kernel kernel = kernel_from_table(subject.signature, first, outputs);
        // With no limit, only the streak's own conditions stand between a mismatch and a pass.
        for (const std::string limit :
             {R"("unbounded": true)", limits_for_faults.at(random() % limits_for_faults.size())}) {
          const auto swept = [&](std::size_t side) {
            return reports::to_json(sweepers.at(side).sweep(subject, kernel, screens.at(side),
                                                            budget_with(limit), {}, {first, first + length}));
          };
          ASSERT_EQ(swept(1), swept(0)) << subject.function->name << " from 0x" << std::hex << first << ", "
                                        << fault.name << ", under " << limit;
        }
      }
    }
  }
}

Bits streak_before(float x) { return (std::bit_cast<std::uint32_t>(x) & ~Bits{2047}) - 2048; }

TEST(Streak, ChangesNothingThroughOverflowAndUnderflow) {
  expect_streaks_change_nothing(
      suites::case_named("elementwise/libm/exp/f32"),
      {streak_before(1e-20F), streak_before(0.6931472F), streak_before(88.72284F), streak_before(500),
       streak_before(-87.33655F), streak_before(-103.97208F), streak_before(-500)});
}

TEST(Streak, ChangesNothingAtZerosNansAndTheEndsOfARange) {
  expect_streaks_change_nothing(suites::case_named("elementwise/libm/log/f32"),
                                {streak_before(1), streak_before(-2)});
  expect_streaks_change_nothing(suites::case_named("elementwise/libm/expm1/f32"),
                                {0x80000000, streak_before(-30)});
}

TEST(Streak, ChangesNothingForPairsOf16Bits) {
  expect_streaks_change_nothing(case_of({"x", "div", "f16"}),
                                {0x3c013000, 0x7a003000, 0x00014000, 0x7e004000});
  expect_streaks_change_nothing(case_of({"x", "add", "bf16"}), {0x3f813000, 0x3f81b800});
}

}  // namespace
}  // namespace ulpgate::harness
