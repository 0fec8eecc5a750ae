// Sweeps of wrong kernels, which the screen's second path judges, against the reference's judgement of every
// output.
#include <gtest/gtest.h>

#include <bit>
#include <numeric>
#include <random>

#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "harness/runner.hpp"
#include "suites/catalogue.hpp"
#include "tests/screens/output_faults.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::harness {
namespace {

auto counted_part(const reports::CaseResult& result) {
  const reports::Figures& all = result.figures;
  std::vector<std::uint64_t> histogram;
  histogram.reserve(result.histogram.size());
  for (const auto& bin : result.histogram) histogram.push_back(bin.count);
  // A sweep keeps only the sum of a cell's keys.
  std::uint64_t mismatch_keys = 0;
  for (const auto& [cell, keys] : result.cells.value().mismatch_keys)
    mismatch_keys = std::accumulate(keys.begin(), keys.end(), mismatch_keys);
  return std::tuple(name_of(tests::decided(result).status), result.digest, all.inputs, all.undecided,
                    all.misrounded, all.failed, all.known, all.flushed, all.max_steps, all.mismatches,
                    all.allowed_mismatches, histogram, mismatch_keys & reports::Cells::key_mask);
}

// Tries every fault on two batches of the host's from each of `firsts`, under limits chosen at random.
void expect_faults_judged_alike(const Case& subject, std::initializer_list<Bits> firsts) {
  static const Backend backend(installed_backend("host"));
  constexpr Bits length = 256;
  constexpr int limits_per_fault = 3;
  const Screen screen = find_screen(backend, subject).value();
  const Format format = format_of(subject.signature.result);
  Sweeper sweeper(backend);
  std::mt19937_64 random(1);
  for (const Bits first : firsts) {
    std::vector<Point> points;
    for (Bits i = 0; i < length; ++i) points.push_back(point_at(subject.signature, first + i));
    const std::vector<JudgedOutput> truths = ask_reference(subject, points);
    for (const OutputFault& fault : output_faults) {
      std::vector<Bits> outputs;
      outputs.reserve(length);
      for (const JudgedOutput& each : truths)
        outputs.push_back(fault.spoil(format, round_to(format, each.truth.value_or(Exact{})), random()));
      const Kernel kernel = kernel_from_table(subject.signature, first, outputs);
      const std::size_t first_limit = random() % limits_for_faults.size();
      for (std::size_t i = 0; i < limits_per_fault; ++i) {
        const std::string limit = limits_for_faults.at((first_limit + 5 * i) % limits_for_faults.size());
        SCOPED_TRACE(testing::Message() << subject.function->name << " from 0x" << std::hex << first << ", "
                                        << fault.name << ", under " << limit);
        const budgets::Budget budget = budget_with(limit);
        const reports::CaseResult direct = judge_directly(backend, kernel, subject, budget, points);
        const reports::CaseResult swept =
            sweeper.sweep(subject, kernel, screen, budget, {}, {first, first + length});
        EXPECT_EQ(counted_part(swept), counted_part(direct));
        EXPECT_NEAR(swept.figures.max_ulp, direct.figures.max_ulp, direct.figures.max_ulp * 1e-6 + 0x1p-8);
      }
    }
  }
}

// The start of the batch before that of `x`.
Bits batch_before(float x) { return (std::bit_cast<std::uint32_t>(x) & ~Bits{127}) - 128; }

TEST(SecondPath, JudgesExpThroughOverflowAndUnderflow) {
  expect_faults_judged_alike(suites::case_named("elementwise/libm/exp/f32"),
                             {0x100, batch_before(-1e-20F), batch_before(0.6931472F), batch_before(88.72284F),
                              batch_before(89.41599F), batch_before(-87.33655F), batch_before(-103.97208F),
                              batch_before(-500), 0x7f7fff80});
}

// Whether a zero stands for a flushed result depends on how far the limit reaches from the largest subnormal.
TEST(SecondPath, JudgesZerosAboveTheSubnormalsWhereFlushingIsAllowed) {
  static const Backend backend(installed_backend("host"));
  const Case& subject = suites::case_named("elementwise/libm/sin/f32");
  const std::vector<Bits> zeros(256);
  Sweeper sweeper(backend);
  for (const float x : {0x1p-126F, 0x1.2p-126F, 0x1p-125F, 0x1p-124F, 0x1.8p-124F, 0x1p-120F}) {
    const Bits first = batch_before(x);
    std::vector<Point> points;
    for (Bits i = 0; i < zeros.size(); ++i) points.push_back({first + i});
    const Kernel kernel = kernel_from_table(subject.signature, first, zeros);
    for (const std::string limit :
         {R"("max_steps": 2)", R"("max_ulp": 2097152)", R"("max_ulp": 11000000)", R"("max_steps": 22000000)",
          R"("max_rel": 0.99)", R"("max_abs": 6.5e-38)"}) {
      SCOPED_TRACE(testing::Message() << x << " under " << limit);
      const budgets::Budget budget = budget_with(limit + R"(, "allow_ftz": true)");
      EXPECT_EQ(counted_part(sweeper.sweep(subject, kernel, find_screen(backend, subject).value(), budget, {},
                                           {first, first + zeros.size()})),
                counted_part(judge_directly(backend, kernel, subject, budget, points)));
    }
  }
}

TEST(SecondPath, JudgesRangesZerosAndSignallingNans) {
  expect_faults_judged_alike(suites::case_named("special/libm/erf/f32"), {0x80000000, batch_before(3.9F)});
  expect_faults_judged_alike(suites::case_named("elementwise/libm/log/f32"),
                             {batch_before(1), batch_before(-2)});
  expect_faults_judged_alike(suites::case_named("elementwise/libm/sinpi/f32"), {batch_before(1e9F)});
  expect_faults_judged_alike(case_of({"x", "isnan(x) ? 1 : 2", "f32"}), {0x7fbfff80});
}

TEST(SecondPath, JudgesPairsOfNarrowTypes) {
  expect_faults_judged_alike(case_of({"x", "div", "f16"}), {0x3c010380, 0x7a003900, 0x00014000});
  expect_faults_judged_alike(case_of({"x", "x / y + x", "bf16"}), {0x3f813f00, 0x3f81bf00});
}

TEST(SecondPath, JudgesFormulas) {
  expect_faults_judged_alike(case_of({"x", "log(1 + exp(x))", "f32"}),
                             {batch_before(1e-20F), batch_before(3), batch_before(128), batch_before(-200)});
}

// The screen's ends lie on both sides of 1 here, and an output of -1 is not between them.
TEST(SecondPath, FailsAPowerOfTwoWithTheWrongSign) {
  expect_faults_judged_alike(case_of({"x", "sin(x)^2 + cos(x)^2", "f32"}), {batch_before(1.3F)});
}

}  // namespace
}  // namespace ulpgate::harness
