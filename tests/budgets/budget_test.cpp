#include "budgets/budget.hpp"

#include <gmock/gmock.h>

#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Toolchain cuda{"cuda", "nvcc 13.0.88", {{"cuda", "13.0"}}};

std::vector<Entry> parse(const std::string& entries) {
  return parse_file(R"({"schema": "ulpgate.budgets/1", "budgets": [)" + entries + "]}", "ours.json");
}

Rule rule_at(const std::vector<Entry>& entries, const std::string& id, const std::string& x,
             const Toolchain& toolchain = cuda) {
  const Budget budget = budget_for(id, toolchain, entries);
  const Signature signature = suites::case_named(id).signature;
  return budget.rule_for(budget.region_of(signature, {parse_value(signature.arguments[0], x)}));
}

const std::string exp = "elementwise/libm/exp/f32";

TEST(Budget, TheLastMatchWinsWithinItsClosedRange) {
  const auto entries =
      parse(R"({"cases": "*", "max_ulp": 1}, {"cases": "*/exp/*", "range": {"|x|": [2, "inf"]}, "max_ulp": 3},
                                {"cases": "*/log/*", "max_ulp": 9}, {"cases": "*", "platform": "hip", "max_ulp": 9})");
  EXPECT_EQ(rule_at(entries, exp, "0x1.fffffep0").promise.max_ulp, 1);
  EXPECT_EQ(rule_at(entries, exp, "-2").promise.max_ulp, 3);
  EXPECT_EQ(rule_at(entries, exp, "inf").promise.max_ulp, 3);
  EXPECT_EQ(rule_at(entries, exp, "nan").promise.max_ulp, 1);
}

TEST(Budget, ALaterPromiseOverridesAKnownFailure) {
  const std::string known =
      R"({"cases": "*", "max_ulp": 1}, {"cases": "*", "max_ulp": 50, "known_failure": "why"})";
  EXPECT_EQ(rule_at(parse(known), exp, "1").ceiling.max_ulp, 50);
  EXPECT_FALSE(rule_at(parse(known + R"(, {"cases": "*", "range": {"x": [0, 2]}, "max_ulp": 2})"), exp, "1")
                   .ceiling.is_bounded());
}

TEST(Budget, VersionsCompareAsNumbers) {
  const Entry entry =
      parse(
          R"({"cases": "*", "max_ulp": 1, "compiler": "nvcc *", "libraries": {"cuda": {"from": "9.2", "before": "13.0.0"}}})")
          .at(0);
  const auto applies = [&](const char* version) {
    return entry.applies_to({"cuda", "nvcc 1", {{"cuda", version}}});
  };
  EXPECT_TRUE(applies("9.2"));
  EXPECT_TRUE(applies("12.10"));
  EXPECT_FALSE(applies("9.1"));
  EXPECT_FALSE(applies("13.0"));
  EXPECT_TRUE(applies("9.2-dev"));
  EXPECT_FALSE(applies("13.0-dev+master"));
  EXPECT_FALSE(entry.applies_to({"cuda", "clang 19", {{"cuda", "12.2"}}}));
}

TEST(BudgetFile, AFaultNamesTheFileTheEntryAndTheKey) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"("max_ulps": 1)", "'max_ulps'; nearest: max_ulp"},
      {R"("max_ulp": "1")", "'max_ulp'"},
      {R"("max_ulp": -1)", "'max_ulp'"},
      {R"("max_steps": 1.5)", "'max_steps'"},
      {R"("max_ulp": 1, "max_ulp": 2)", "'max_ulp' is given twice"},
      {R"("max_ulp": 1, "range": {"x": [2, 1]})", "'range'"},
      {R"("max_ulp": 1, "range": {"x": [0, "nan"]})", "'range'"},
      {R"("max_ulp": 1, "platform": "cdua")", "nearest: cuda"},
      {R"("max_ulp": 1, "allow_mismatches": "unwritten")", "'allow_mismatches'"},
      {R"("known_failure": "why")", "'known_failure' needs a ceiling"},
      {R"("source": "ours")", "no limit"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse(R"({"cases": "*", "max_ulp": 1}, {"cases": "*", )" + fault.first + "}"); },
                ThrowsMessage<BadInput>(AllOf(HasSubstr("ours.json: entry 2"), HasSubstr(fault.second))));
  }
}

TEST(BudgetFile, AByteOrderMarkAndCarriageReturnsDoNoHarm) {
  const std::string text =
      "\xef\xbb\xbf{\"schema\": \"ulpgate.budgets/1\",\r\n\"budgets\": [{\"cases\": \"*\", \"max_ulp\": "
      "2}]}\r\n";
  EXPECT_EQ(parse_file(text, "ours.json").at(0).limit.max_ulp, 2);
}

TEST(ShippedBudgets, CiteASourceAndFitTheirCases) {
  const std::vector<Entry> entries = read_folder(harness::installed_budgets());
  ASSERT_GT(entries.size(), 100U);
  for (const Entry& entry : entries) {
    EXPECT_FALSE(entry.source.ends_with(".json") && !entry.is_known_failure()) << entry.origin;
    for (const harness::Case* each : suites::select(entry.cases)) {
      for (const Range& range : entry.ranges)
        EXPECT_LT(range.argument, each->signature.arity) << entry.origin;
    }
  }
}

TEST(ShippedBudgets, AreTheVendorsFigures) {
  const std::vector<Entry> entries = read_folder(harness::installed_budgets());
  EXPECT_EQ(rule_at(entries, exp, "1").promise.max_steps, 2);
  EXPECT_EQ(rule_at(entries, exp, "1", {"host", "g++", {{"glibc", "2.36"}}}).promise.max_steps, 9);
  EXPECT_EQ(describe(rule_at(entries, exp, "1", {"host", "g++", {}}).promise), "4096 ulp nearby");
  EXPECT_EQ(rule_at(entries, "special/libm/lgamma/f32", "-2").promise.max_steps, 6);
  EXPECT_FALSE(rule_at(entries, "special/libm/lgamma/f32", "-3.5").promise.is_bounded());
  EXPECT_EQ(rule_at(entries, "special/libm/j0/f32", "-9").promise.max_abs, 2.2e-6);
  EXPECT_EQ(rule_at(entries, "elementwise/intrinsic/exp/f32", "1").promise.steps_per_abs_x, 1.173);
}

}  // namespace
}  // namespace ulpgate::budgets
