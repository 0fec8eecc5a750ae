// The emulator does not know the bits of some of AMD's instructions, only how far off they may be. So a case
// that runs one is run again under each model of them (emulator/control.hpp). Its figures are those of the
// model `nearest`, and it keeps the other models' results where they differ. docs/emulator.md has the rules.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "emulator/control.hpp"
#include "reports/report.hpp"

namespace ulpgate::reports {

using emulator::Model;
constexpr std::array all_models{Model::nearest, Model::down, Model::up, Model::scattered};
static_assert(all_models.size() == emulator::model_names.size());

constexpr std::string_view name_of(Model model) {
  return emulator::model_names[static_cast<std::size_t>(model)];
}

// Null for `nearest`, and for a model that gave what `nearest` did.
const CaseResult* other_result(const CaseResult& result, Model model);
// The case as it would be if the hardware were like this model, with the status that it would then earn.
CaseResult under_model(const CaseResult& result, Model model);
// The same for each model that gave a result of its own, `nearest` first. A case that ran no such instruction
// has only itself.
std::vector<CaseResult> distinct_results(const CaseResult& result);

// "the models down and up", for those that are wanted. Empty if none is.
std::string describe_models(const std::function<bool(Model)>& is_wanted);
// "runs v_exp_f32, whose bits are modelled"; empty for a case that ran no such instruction.
std::string describe_approximations(const CaseResult& result);

}  // namespace ulpgate::reports
