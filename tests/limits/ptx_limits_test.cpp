// Single outputs against the limits of NVIDIA's approximate instructions.
#include <gmock/gmock.h>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/compare/certify.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"

namespace ulpgate::tests {
namespace {

Verdict ptx_verdict(const std::string& name, const std::vector<std::string>& arguments,
                    const std::string& got) {
  static const std::vector<budgets::Entry> entries = budgets::read_folder(harness::installed_budgets());
  const harness::Case& subject = suites::case_named("elementwise/intrinsic/" + name);
  const budgets::Budget budget = budget_for(subject.id, {"cuda", "nvcc", {{"cuda", "13.0"}}}, entries);
  const Point point = parse_point(subject.signature, arguments);
  const Bits output = parse_value(subject.signature.result, got);
  return harness::certify(subject, budget, {&point, 1}, {&output, 1}).at(0).judgement.verdict;
}

TEST(PtxLimits, ChangeWithTheRange) {
  // The sine of 1 is 0.84147098, and that of 10 is -0.54402111.
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"1"}, "0.8414715"), Verdict::within);
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"1"}, "0.8414718"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"10"}, "-0.54405"), Verdict::within);
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"10"}, "-0.54407"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"314"}, "0"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("sin/f32/approx", {"315"}, "0"), Verdict::unbounded);
  EXPECT_EQ(ptx_verdict("log2/f32/approx", {"1"}, "0x1p-22"), Verdict::within);
  EXPECT_EQ(ptx_verdict("log2/f32/approx", {"4"}, "0x1.000004p+1"), Verdict::within);
  EXPECT_EQ(ptx_verdict("log2/f32/approx", {"4"}, "0x1.000006p+1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("exp2/f16/approx/high", {"-20"}, "0x1.1p-20"), Verdict::within);
  EXPECT_EQ(ptx_verdict("exp2/f16/approx/high", {"-20"}, "0x1.2p-20"), Verdict::fail);
}

TEST(PtxLimits, HoldCornerCasesExactly) {
  EXPECT_EQ(ptx_verdict("exp2/f32/approx", {"1"}, "0x1.000002p+1"), Verdict::within);
  EXPECT_EQ(ptx_verdict("exp2/f32/approx", {"-0"}, "0x1.000002p+0"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("exp2/f32/approx", {"-inf"}, "0x1p-149"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("sin/f32/approx_ftz", {"0"}, "1e-9"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("cos/f32/approx", {"inf"}, "1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("tanh/f32/approx", {"inf"}, "0x1.fffffep-1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("tanh/bf16/approx/low", {"0"}, "0x1p-20"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("rcp/f64/approx_ftz", {"inf"}, "0x1p-1074"), Verdict::fail);
}

TEST(PtxLimits, AllowFlushingOnlyUnderFtz) {
  for (const auto& [name, x, got] :
       {std::tuple<std::string, std::string, std::string>{"exp2/f32/approx", "-130", "0"},
        {"log2/f32/approx", "0x1p-130", "-inf"},
        {"rcp/f32/approx", "0x1p+127", "0"},
        {"sqrt/f32/approx", "0x1p-130", "0"},
        {"rsqrt/f32/approx", "0x1p-130", "inf"},
        {"rsqrt/f64/approx", "0x1p-1030", "inf"}}) {
    EXPECT_EQ(ptx_verdict(name, {x}, got), Verdict::fail) << name;
    EXPECT_EQ(ptx_verdict(name + "_ftz", {x}, got), Verdict::flushed) << name;
  }
}

TEST(PtxLimits, LetOnlyTheFastDivisionGiveUpOnAHugeDivisor) {
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"0x1p+127", "0x1.8p+127"}, "0"), Verdict::within);
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"0x1p+127", "0x1.8p+127"}, "-1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"0x1p+127", "0x1p+126"}, "0"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"inf", "0x1p+127"}, "nan"), Verdict::allowed);
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"1", "0x1p+127"}, "nan"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("div/f32/approx", {"0x1p-130", "0x1p-130"}, "2"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("div/f32/full", {"0x1p+127", "0x1.8p+127"}, "0"), Verdict::fail);
}

// Each `known` output is what an H200 gave.
TEST(PtxLimits, ExcuseOnlyWhatWasFound) {
  EXPECT_EQ(ptx_verdict("cos/f32/approx_ftz", {"0x1.399b6cp+2"}, "0x1.7e331ap-3"), Verdict::known);
  EXPECT_EQ(ptx_verdict("cos/f32/approx_ftz", {"0x1.399b6cp+2"}, "0x1.7e3318p-3"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("tanh/bf16/approx/high", {"-0x1.7ep-1"}, "-0x1.42p-1"), Verdict::known);
  EXPECT_EQ(ptx_verdict("tanh/bf16/approx/high", {"-0x1.7ep-1"}, "-0x1.4p-1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("rcp/f64/approx_ftz", {"-0x1.01fdcfffffffep+55"}, "-0x1.fc0c6p-56"), Verdict::known);
  EXPECT_EQ(ptx_verdict("rcp/f64/approx_ftz", {"-0x1.01fdcfffffffep+55"}, "-0x1.fc0c8p-56"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("rsqrt/f64/approx_ftz", {"bits:0x7ff0000000000001"}, "0"), Verdict::known);
  EXPECT_EQ(ptx_verdict("rsqrt/f64/approx_ftz", {"bits:0x7ff0000000000001"}, "1"), Verdict::fail);
  EXPECT_EQ(ptx_verdict("rsqrt/f64/approx", {"bits:0x7ff0000000000001"}, "0"), Verdict::fail);
}

}  // namespace
}  // namespace ulpgate::tests
