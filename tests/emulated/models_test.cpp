// No verdict stands that differs between the emulator's models. These results are made by hand.
#include <gmock/gmock.h>

#include "gate/status.hpp"
#include "reports/combine.hpp"
#include "reports/compare/emulated.hpp"
#include "tests/support/decided.hpp"

namespace ulpgate::tests {
namespace {

using reports::CaseResult;
using reports::Change;
using reports::Status;
using testing::HasSubstr;

// How many of 1000 inputs fail under each model.
CaseResult failing_by_model(const std::array<std::uint64_t, 4>& failed,
                            budgets::Basis basis = budgets::Basis::promised) {
  const auto under = [&](std::size_t model) {
    CaseResult result;
    result.budget.emplace().limit.max_ulp = 1;
    result.budget->basis = basis;
    result.figures.inputs = 1000;
    result.figures.failed = failed.at(model);
    return result;
  };
  CaseResult result = under(0);
  result.approximations = {"v_exp_f32"};
  for (std::size_t model = 1; model < failed.size(); ++model) {
    if (failed.at(model) != failed[0])
      result.other_models.emplace_back(under(model)).model = emulator::model_names.at(model);
  }
  return result;
}

TEST(ModelStatus, StandsIfAllModelsAgree) {
  EXPECT_EQ(decided(failing_by_model({0, 0, 0, 0})).status, Status::pass);
  const CaseResult red = decided(failing_by_model({1, 2, 3, 4}));
  EXPECT_EQ(red.status, Status::fail);
  EXPECT_EQ(red.reason, "1 of 1000 inputs breaks the budget");
  EXPECT_FALSE(red.depends_on_model);
}

TEST(ModelStatus, IsOnlyMeasuredIfTheyDisagree) {
  for (const auto& failed : {std::array<std::uint64_t, 4>{0, 0, 10, 0}, {10, 10, 0, 10}}) {
    const CaseResult result = decided(failing_by_model(failed));
    EXPECT_EQ(result.status, Status::measured);
    EXPECT_TRUE(result.depends_on_model);
    EXPECT_THAT(result.reason, HasSubstr("v_exp_f32"));
    EXPECT_EQ(under_model(result, reports::Model::nearest).is_red(), failed[0] != 0);
    EXPECT_EQ(under_model(result, reports::Model::up).is_red(), failed[2] != 0);
  }
  EXPECT_THAT(decided(failing_by_model({0, 0, 3, 0})).reason,
              HasSubstr("keeps its limit under the models nearest, down and scattered, but breaks its limit "
                        "under the model up (3 of 1000"));
}

TEST(ModelStatus, IsRedWhereTheUserAskedOrOneModelFailsWidely) {
  const CaseResult open = failing_by_model({0, 1, 0, 0});
  for (const CaseResult& result : {decided(open, {.required = true}), decided(open, {.named_in_full = true}),
                                   decided(failing_by_model({0, 1, 0, 0}, budgets::Basis::user)),
                                   decided(failing_by_model({0, 11, 0, 0}))}) {
    EXPECT_EQ(result.status, Status::fail);
    EXPECT_THAT(result.reason, testing::StartsWith("its verdict depends on the bits of v_exp_f32"));
  }
  EXPECT_EQ(decided(decided(open, {.required = true})).status, Status::measured);
}

TEST(ModelStatus, IsRedWhereOneModelIsFarWorse) {
  CaseResult result = failing_by_model({0, 1, 0, 0});
  result.figures.max_ulp = 0.9;
  reports::Figures& failing = result.other_models.at(0).figures;
  failing.max_ulp = 3.5;
  EXPECT_EQ(decided(result).status, Status::measured);
  failing.max_ulp = 4;
  EXPECT_EQ(decided(result).status, Status::fail);
  failing.max_ulp = 0.9;
  failing.mismatches["nan"] = 1;
  EXPECT_EQ(decided(result).status, Status::fail);
}

TEST(ModelStatus, IsAnErrorIfOneModelGivesAnError) {
  CaseResult result = failing_by_model({0, 0, 0, 0});
  result.other_models.push_back(without_figures("", reports::NotRunCause::fault, "a failed audit"));
  result.other_models.back().model = "down";
  EXPECT_EQ(decided(result).status, Status::error);
  EXPECT_THAT(decided(result).reason, HasSubstr("is an error under the model down (a failed audit)"));
}

TEST(ModelStatus, KeepsWhatOneModelFoundInAnotherShard) {
  const auto searched = [](CaseResult result) {
    result.search.emplace().starts = 1;
    for (CaseResult& other : result.other_models) other.search = result.search;
    return result;
  };
  CaseResult result = searched(failing_by_model({0, 0, 0, 0}));
  add_later_starts(result, searched(failing_by_model({0, 0, 2, 0})));
  ASSERT_EQ(result.other_models.size(), 1U);
  EXPECT_EQ(result.other_models[0].search->starts, 2U);
  EXPECT_TRUE(decided(result).depends_on_model);
}

reports::Comparison joined_changes(const std::array<Change, 4>& changes) {
  std::vector<reports::Comparison> by_model;
  for (const Change change : changes) by_model.push_back({change, "why"});
  return reports::comparison_under_all_models(by_model);
}

TEST(ModelComparison, StandsOnlyIfAllModelsGiveIt) {
  using enum Change;
  EXPECT_EQ(joined_changes({worse, worse, worse, worse}).change, worse);
  EXPECT_EQ(joined_changes({better, better, better, better}).change, better);
  EXPECT_EQ(joined_changes({identical, changed, identical, identical}).change, changed);
  EXPECT_EQ(joined_changes({better, better, identical, better}).change, changed);
  EXPECT_EQ(joined_changes({better, incomparable, better, better}).change, incomparable);
  const reports::Comparison open = joined_changes({identical, worse, better, worse});
  EXPECT_EQ(open.change, incomparable);
  EXPECT_EQ(open.reason, "it is worse only under the models down and scattered of the emulator: why");
}

}  // namespace
}  // namespace ulpgate::tests
