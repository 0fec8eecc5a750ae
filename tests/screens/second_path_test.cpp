// Sweeps of wrong kernels, which the screen's second path judges, against the reference's judgement of every
// output.
#include <gtest/gtest.h>

#include <bit>
#include <numeric>
#include <random>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/check/check.hpp"
#include "harness/runner.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::harness {
namespace {

// Makes a wrong output from the right one. `noise` is random bits, the same whenever an input comes again.
struct OutputFault {
  const char* name;
  Bits (*spoil)(Format format, Bits right, Bits noise);
};

constexpr Bits steps_away(Format format, Bits right, std::int64_t steps) {
  const auto last = static_cast<std::int64_t>(format.infinity());
  return format.is_nan(right) ? right : format.at_rank(std::clamp(format.rank(right) + steps, -last, last));
}

constexpr std::array output_faults{
    OutputFault{"none", [](Format, Bits right, Bits) { return right; }},
    OutputFault{"a few steps",
                [](Format format, Bits right, Bits noise) {
                  return steps_away(format, right, static_cast<std::int64_t>(noise % 9) - 4);
                }},
    OutputFault{"1% too large", [](Format format, Bits right,
                                   Bits) { return round_to(format, decode(format, right) * 1.01); }},
    OutputFault{"in f16",
                [](Format format, Bits right, Bits) {
                  const Format half = format_of(Type::f16);
                  return round_to(format, decode(half, round_to(half, decode(format, right))));
                }},
    OutputFault{"negated", [](Format format, Bits right, Bits) { return right ^ format.sign_bit(); }},
    OutputFault{"zero", [](Format, Bits, Bits) { return Bits{0}; }},
    OutputFault{"NaN", [](Format format, Bits, Bits) { return format.quiet_nan(); }},
    OutputFault{"infinity", [](Format format, Bits, Bits) { return format.infinity(); }},
    OutputFault{"unwritten",
                [](Format format, Bits, Bits) {
                  return guard_value(format.width() == 32    ? Type::f32
                                     : format.precision == 8 ? Type::bf16
                                                             : Type::f16);
                }},
    OutputFault{"a mixture",
                [](Format format, Bits right, Bits noise) {
                  const std::array choices{right,
                                           right,
                                           steps_away(format, right, 3),
                                           format.sign_bit(),
                                           format.max_finite(),
                                           format.sign_bit() | format.infinity(),
                                           format.quiet_nan() + 1,
                                           noise >> (64 - format.width())};
                  return choices.at(noise % choices.size());
                }},
};

constexpr std::array limits_for_faults{
    R"("max_ulp": 2.5)",
    R"("max_ulp": 0.3)",
    R"("max_steps": 2)",
    R"("max_abs": 1e-3)",
    R"("max_rel": 2e-7)",
    R"("max_rel": 1.5)",
    R"("max_ulp": 1.5, "max_abs": 1e-30, "max_rel": 0.01)",
    R"("max_ulp": 2, "allow_ftz": true)",
    R"("max_steps": 1, "steps_per_abs_x": 1)",
    R"("bit_exact": true)",
    R"("unbounded": true)",
    R"("max_ulp": 1}, {"cases": "*", "max_ulp": 3, "known_failure": "x")",
};

// Gives `outputs` from the input `first` on. A sweep also asks for some inputs around its stretch.
Kernel kernel_from_table(const Signature& signature, Bits first, const std::vector<Bits>& outputs) {
  return Kernel([&signature, first, &outputs](const KernelCall& call) {
    const auto argument = [&](std::size_t place, std::int64_t i) -> Bits {
      const void* data = call.inputs[place].data;
      if (signature.arity == 1) return static_cast<const std::uint32_t*>(data)[i];
      return static_cast<const std::uint16_t*>(data)[i];
    };
    for (std::int64_t i = 0; i < call.outputs[0].shape[0]; ++i) {
      const Bits place =
          index_of(signature, {argument(0, i), signature.arity == 1 ? 0 : argument(1, i)}) - first;
      const Bits output = place < outputs.size() ? outputs[place] : 0;
      if (signature.result == Type::f32) {
        static_cast<std::uint32_t*>(call.outputs[0].data)[i] = static_cast<std::uint32_t>(output);
      } else {
        static_cast<std::uint16_t*>(call.outputs[0].data)[i] = static_cast<std::uint16_t>(output);
      }
    }
  });
}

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
        const budgets::Budget budget{budgets::parse_file(
            R"({"schema": "ulpgate.budgets/1", "budgets": [{"cases": "*", )" + limit + "}]}", "test")};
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
