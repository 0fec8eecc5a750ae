#include "reports/models.hpp"
#include "text/matching.hpp"

#include <algorithm>

namespace ulpgate::reports {

const CaseResult* other_result(const CaseResult& result, Model model) {
  const auto found = std::ranges::find(result.other_models, name_of(model), &CaseResult::model);
  return found == result.other_models.end() ? nullptr : &*found;
}

CaseResult under_model(const CaseResult& result, Model model) {
  const CaseResult* other = other_result(result, model);
  CaseResult alone = other == nullptr ? result : *other;
  if (alone.nearest_status) {
    alone.status = *alone.nearest_status;
    alone.reason = alone.nearest_reason;
  }
  alone.nearest_status.reset();
  alone.nearest_reason.clear();
  alone.depends_on_model = false;
  alone.other_models.clear();
  // Only the whole case holds these.
  alone.approximations = result.approximations;
  alone.check = result.check;
  alone.seconds = result.seconds;
  return alone;
}

std::vector<CaseResult> distinct_results(const CaseResult& result) {
  std::vector<CaseResult> results;
  for (const Model model : all_models) {
    if (model == Model::nearest || other_result(result, model) != nullptr)
      results.push_back(under_model(result, model));
  }
  return results;
}

std::string describe_models(const std::function<bool(Model)>& is_wanted) {
  std::vector<std::string> names;
  for (const Model model : all_models) {
    if (is_wanted(model)) names.emplace_back(name_of(model));
  }
  if (names.empty()) return "";
  return (names.size() == 1 ? "the model " : "the models ") + listed_with_and(names);
}

std::string describe_approximations(const CaseResult& result) {
  if (result.approximations.empty()) return "";
  return "runs " + listed_with_and(result.approximations) + ", whose bits are modelled";
}

}  // namespace ulpgate::reports
