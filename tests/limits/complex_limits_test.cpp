// Single outputs against the known failures of the GPUs' complex functions.
#include <gmock/gmock.h>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/procedures/complex.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::tests {
namespace {

const budgets::Toolchain cuda_13{"cuda", "nvcc", {{"cuda", "13.0"}}};
const budgets::Toolchain hip_6{"hip", "hipcc", {{"hip", "6.4"}}};

// The arguments and the result are each given as a real part and an imaginary part.
Verdict complex_verdict(const budgets::Toolchain& toolchain, const std::string& name,
                        const std::vector<std::string>& arguments, const std::vector<std::string>& got) {
  static const std::vector<budgets::Entry> entries = budgets::read_folder(harness::installed_budgets());
  const harness::Case& subject = suites::case_named("elementwise/libm/" + name);
  const harness::Complex& complex = *harness::as_complex(subject);
  harness::Outputs outputs;
  for (const std::string& part : got) outputs.values.push_back(parse_value(subject.signature.result, part));
  const Point point = parse_point(subject.signature, arguments);
  harness::OutputsByInput kept;
  complex.judge_outputs(subject, budget_for(subject.id, toolchain, entries),
                        complex.with_truths(subject, {point}), outputs, {subject.signature, &kept});
  return kept.at(point).judgement.verdict;
}

TEST(ComplexLimits, AnOverflowedSquareExcusesNoFiniteResult) {
  // asinh(1e20 + 1e20 i) is 47.09 + 0.785i. A branch for large arguments that forgets to add log 2
  // gives 46.40.
  const std::vector<std::string> z{"1e20", "1e20"};
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", z, {"inf", "1.5707964"}), Verdict::known);
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", z, {"-inf", "0.7853982"}), Verdict::fail);
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", z, {"inf", "100"}), Verdict::fail);
  EXPECT_EQ(complex_verdict(hip_6, "asinh/c64", z, {"nan", "0"}), Verdict::known);
  EXPECT_EQ(complex_verdict(hip_6, "asinh/c64", z, {"nan", "100"}), Verdict::fail);
  for (const budgets::Toolchain& toolchain : {cuda_13, hip_6}) {
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", z, {"47.091423", "0.7853982"}), Verdict::within);
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", z, {"46.398275", "0.7853982"}), Verdict::fail);
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", z, {"47.091423", "0"}), Verdict::fail);
    EXPECT_EQ(complex_verdict(toolchain, "atanh/c128", {"1e308", "1"}, {"0", "1.5"}), Verdict::fail);
  }
}

TEST(ComplexLimits, AnInfinityThatIsRightExcusesNothingInTheOtherPart) {
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", {"inf", "1"}, {"inf", "0"}), Verdict::within);
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", {"inf", "1"}, {"inf", "1"}), Verdict::fail);
}

TEST(ComplexLimits, AnEarlyOverflowKeepsItsSign) {
  for (const budgets::Toolchain& toolchain : {cuda_13, hip_6}) {
    EXPECT_EQ(complex_verdict(toolchain, "sinh/c64", {"90", "1e-20"}, {"inf", "inf"}), Verdict::known);
    EXPECT_EQ(complex_verdict(toolchain, "sinh/c64", {"90", "1e-20"}, {"inf", "-inf"}), Verdict::fail);
    EXPECT_EQ(complex_verdict(toolchain, "sinh/c64", {"100", "1e-20"}, {"inf", "-inf"}), Verdict::fail);
  }
}

TEST(ComplexLimits, CancellationCostsOnlyTheDigitsThatCancel) {
  // asinh(-100 + i) is -5.298 + 0.01i, and asinh(-10000 + i) is -9.903 + 0.0001i.
  for (const budgets::Toolchain& toolchain : {cuda_13, hip_6}) {
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", {"-100", "1"}, {"-5.294", "0.01"}), Verdict::known);
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", {"-100", "1"}, {"-4.605", "0.01"}), Verdict::fail);
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", {"-1e4", "1"}, {"-inf", "0"}), Verdict::known);
    EXPECT_EQ(complex_verdict(toolchain, "asinh/c64", {"-1e4", "1"}, {"inf", "0"}), Verdict::fail);
  }
  // Only CUDA's formula copies the argument's signs to its result.
  EXPECT_EQ(complex_verdict(cuda_13, "asinh/c64", {"-1e4", "1"}, {"9.9034876", "1e-4"}), Verdict::fail);
}

// Each `known` output is what ROCm 7 gave on the emulator.
TEST(ComplexLimits, AnOverflowMayAlsoLoseTheSignOfAZero) {
  const std::vector<std::string> z{"0x1.5f65dp+6", "-0x1.fe5fdcp+103"};
  EXPECT_EQ(complex_verdict(hip_6, "tanh/c64", z, {"1", "0"}), Verdict::known);
  EXPECT_EQ(complex_verdict(hip_6, "tanh/c64", {"0x1.64d3fp+6", "-0x1.bfd9eap+10"}, {"inf", "0"}),
            Verdict::known);
  EXPECT_EQ(complex_verdict(hip_6, "tanh/c64", z, {"0.5", "0"}), Verdict::fail);
  EXPECT_EQ(complex_verdict(hip_6, "tanh/c64", z, {"inf", "0.5"}), Verdict::fail);
}

}  // namespace
}  // namespace ulpgate::tests
