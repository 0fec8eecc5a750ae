#include "harness/worker/emulated_order.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "reports/json.hpp"
#include "reports/models.hpp"

namespace ulpgate::harness {
namespace {

// Equal digests are not enough: they leave out what a search found, and a second pass.
bool are_the_same(const reports::CaseResult& one, const reports::CaseResult& other) {
  return one.digest == other.digest && reports::to_json(one) == reports::to_json(other) &&
         reports::to_json(one.observations) == reports::to_json(other.observations);
}

}  // namespace

reports::CaseResult run_emulated(const emulator::Control& emulator, std::optional<emulator::Model> only,
                                 const std::function<reports::CaseResult()>& run) {
  std::set<std::string> instructions;
  bool has_faulted = false;
  const auto run_under = [&](emulator::Model model) {
    emulator.set_model(model);
    emulator.take_approximations();
    reports::CaseResult result = run();
    std::istringstream names(emulator.take_approximations());
    for (std::string name; names >> name;) instructions.insert(name);
    const char* fault = emulator.take_fault();
    if (fault == nullptr) return result;
    has_faulted = true;
    const std::string when =
        model == emulator::Model::nearest ? "" : fmt::format(" under the model {}", reports::name_of(model));
    return reports::without_figures(result.id, reports::NotRunCause::fault,
                                    fmt::format("the emulator stopped{}: {}", when, fault));
  };

  reports::CaseResult result = run_under(only.value_or(emulator::Model::nearest));
  std::vector<reports::CaseResult> others;
  // An instruction's result can change what runs after it, but not whether the first of them runs.
  if (!only && !instructions.empty() && (result.ran() || !result.cause)) {
    for (const emulator::Model model : std::span(reports::all_models).subspan(1)) {
      reports::CaseResult other = run_under(model);
      if (has_faulted) return other;
      if (are_the_same(result, other)) continue;
      other.model = reports::name_of(model);
      others.push_back(std::move(other));
    }
  }
  result.approximations.assign(instructions.begin(), instructions.end());
  result.other_models = std::move(others);
  return result;
}

}  // namespace ulpgate::harness
