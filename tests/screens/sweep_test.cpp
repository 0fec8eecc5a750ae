// The screens against the reference: a sweep of a stretch must say what judging each of its inputs says.
#include <gtest/gtest.h>

#include <map>
#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/runner.hpp"
#include "references/values.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/decided.hpp"
#include "tests/support/plain_kernel.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

const Backend& host() {
  static const Backend backend(installed_backend("host"));
  return backend;
}

budgets::Budget budget_of(const std::string& entries) {
  return {budgets::parse_file(R"({"schema": "ulpgate.budgets/1", "budgets": [)" + entries + "]}", "test")};
}

// The host lacks some functions. Any other's outputs still try the screen, if on its slow path.
const Kernel* kernel_for(const Case& subject) {
  const Kernel* own = host().find(subject.kernel);
  const Signature& signature = subject.signature;
  if (own != nullptr || signature.result == Type::bf16 || is_narrow(signature.result)) return own;
  if (signature.arity == 2) return host().find("elementwise/libm/div/f16");
  return host().find(signature.result == Type::f16 ? "elementwise/libm/to_f16/f32"
                                                   : "elementwise/libm/tanh/f32");
}

void expect_same_verdicts(const Case& subject, const budgets::Budget& budget, Stretch stretch) {
  SCOPED_TRACE(testing::Message() << subject.id << " from index 0x" << std::hex << stretch.begin);
  std::vector<Point> points;
  for (Bits index = stretch.begin; index < stretch.end; ++index)
    points.push_back(point_at(subject.signature, index));
  const reports::CaseResult direct = judge_directly(host(), *kernel_for(subject), subject, budget, points);
  const reports::CaseResult swept = Sweeper(host()).sweep(
      subject, *kernel_for(subject), find_screen(host(), subject).value(), budget, {}, stretch);
  const auto exact_part = [](const reports::CaseResult& result) {
    const reports::Figures& all = result.figures;
    return std::tuple(name_of(tests::decided(result).status), result.digest, all.inputs, all.undecided,
                      all.misrounded, all.failed, all.known, all.flushed, all.unbounded, all.max_steps,
                      all.mismatches, all.allowed_mismatches);
  };
  EXPECT_EQ(exact_part(swept), exact_part(direct));
  EXPECT_FALSE(swept.exhaustive);
  ASSERT_EQ(swept.histogram.size(), direct.histogram.size());
  for (std::size_t i = 0; i < swept.histogram.size(); ++i)
    EXPECT_EQ(swept.histogram[i].count, direct.histogram[i].count);
  EXPECT_LE(swept.figures.max_ulp, direct.figures.max_ulp);
  EXPECT_GE(swept.figures.max_ulp, direct.figures.max_ulp * (1 - 1e-6) - 0x1p-8);
}

Stretch around(Bits index, Bits reach) {
  return {std::max(index, reach) - reach, std::min(index + reach, Stretch{}.end)};
}

// One case for each screen and rounding mode; Eigen's where there is one, since the host lacks most of the
// others.
std::vector<std::string> screened_cases() {
  std::map<std::tuple<std::string_view, Type, Rounding>, std::string> ids;
  for (const Case* each : suites::select({"elementwise/*", "special/*"})) {
    if (each->procedure || !each->other_path.empty() || !find_screen(host(), *each)) continue;
    std::string& id = ids[{each->function->name, each->signature.result, each->rounding}];
    if (id.empty() || host().find(id) == nullptr) id = each->id;
  }
  std::vector<std::string> list;
  list.reserve(ids.size());
  for (const auto& entry : ids) list.push_back(entry.second);
  return list;
}

class EachScreen : public testing::TestWithParam<std::string> {
 protected:
  const Case& subject = suites::case_named(GetParam());
};

TEST_P(EachScreen, EnclosesTheTruthOnSamplesAndAgreesOnStretches) {
  const std::vector<Point> points = fixed_inputs(subject, Effort::quick, 7).points;
  audit(host(), find_screen(host(), subject).value(), subject, ask_reference(subject, points));
  if (kernel_for(subject) == nullptr) return;
  const budgets::Budget budget = budget_of(R"({"cases": "*", "max_ulp": 0.501})");
  for (std::size_t i = 0; i < points.size(); i += points.size() / 40) {
    expect_same_verdicts(subject, budget, around(index_of(subject.signature, points[i]), 300));
  }
}

INSTANTIATE_TEST_SUITE_P(Host, EachScreen, testing::ValuesIn(screened_cases()), [](const auto& each) {
  std::string name = each.param;
  std::ranges::replace(name, '/', '_');
  return name;
});

TEST(Screens, ExistForEveryFunctionOfOneF32AndAll16BitArithmetic) {
  int screened = 0;
  for (const Case* each : suites::select({"elementwise/*", "special/*"})) {
    const Signature& signature = each->signature;
    const bool widening = matches("*/to_[fi]64/*", each->id);
    const bool unary = signature.arity == 1 && signature.arguments[0] == Type::f32 && !widening;
    const bool pairs = matches_any({"*/add/*f16*", "*/sub/*f16*", "*/mul/*f16*", "*/div/*f16*"}, each->id);
    if (each->procedure || !(unary || pairs)) continue;
    EXPECT_TRUE(find_screen(host(), *each)) << each->id;
    ++screened;
  }
  EXPECT_GE(screened, 146);
}

TEST(Screens, RoundEveryTieOfFp8ToEven) {
  std::vector<Point> points;
  for (Bits upper = 0; upper <= 0xffff; ++upper)
    points.insert(points.end(), {{upper << 16}, {(upper << 16) + 1}, {(upper << 16) + 0xffff}});
  for (const Case* each : suites::select({"*/libm/to_e?m*/f32"})) {
    EXPECT_NO_THROW(audit(host(), find_screen(host(), *each).value(), *each, ask_reference(*each, points)))
        << each->id;
  }
}

TEST(Screens, HoldEachInputToItsOwnLimit) {
  const Case& subject = suites::case_named("elementwise/libm/tanh/f32");
  for (
      const char* entries : {
          R"({"cases": "*", "max_steps": 1})",
          R"({"cases": "*", "bit_exact": true})",
          R"({"cases": "*", "max_abs": 2e-8})",
          R"({"cases": "*", "max_rel": 1e-7})",
          R"({"cases": "*", "max_ulp": 0.6, "max_abs": 3e-8})",
          R"({"cases": "*", "max_steps": 0, "steps_per_abs_x": 2})",
          R"({"cases": "*", "max_steps": 0}, {"cases": "*", "range": {"x": [0.4999, 0.50001]}, "unbounded": true})",
          R"({"cases": "*", "max_steps": 0}, {"cases": "*", "range": {"|x|": [0.5, 1]}, "max_ulp": 1, "known_failure": "x"})",
      }) {
    SCOPED_TRACE(entries);
    expect_same_verdicts(subject, budget_of(entries), around(parse_value(Type::f32, "0.5"), 20000));
  }
}

// Gives 1, but for one input in the middle of a batch.
template <std::uint32_t odd_input>
ulpgate_status nearly_constant(const ulpgate_call* call, ulpgate_message* /*message*/) {
  for (std::int64_t i = 0; i < call->outputs->shape[0]; ++i) {
    const bool odd = static_cast<const std::uint32_t*>(call->inputs->data)[i] == odd_input;
    static_cast<float*>(call->outputs->data)[i] = odd ? 2 : 1;
  }
  return ULPGATE_OK;
}

TEST(Screens, TakeNothingForAPlateauThatIsNone) {
  const Case& subject = suites::case_named("elementwise/libm/exp/f32");
  const ulpgate_kernel entry{"", nearly_constant<0x10000045>};
  const auto failures_around = [&](Bits index) {
    return Sweeper(host())
        .sweep(subject, plain_kernel(entry), find_screen(host(), subject).value(),
               budget_of(R"({"cases": "*", "max_steps": 0})"), {}, around(index, 1024))
        .figures.failed;
  };
  EXPECT_EQ(failures_around(0x11000000), 0U);
  EXPECT_EQ(failures_around(0x10000400), 1U);
  // From 2^-24 on, the exponential no longer rounds to 1.
  EXPECT_EQ(failures_around(0x33800020), 1024U + 0x20);
}

TEST(Screens, HonourARangeOfTheSecondArgument) {
  expect_same_verdicts(
      suites::case_named("elementwise/libm/div/f16"),
      budget_of(
          R"({"cases": "*", "max_ulp": 0.4}, {"cases": "*", "range": {"|y|": [1, 3]}, "max_steps": 0})"),
      around(0x3c010000, 70000));
}

}  // namespace
}  // namespace ulpgate::harness
