// Spoils the outputs of a backend's real cases, and finds those that stay green.
#pragma once

#include "gate/observer.hpp"
#include "gate/options.hpp"

namespace ulpgate::gate {

struct MutationResults {
  std::size_t cases = 0;  // each was spoiled in every way
  std::size_t caught = 0;
  std::size_t green = 0;
  // The mutations that are no fault, by the reason and then by the case.
  std::map<std::string, std::map<std::string, std::vector<std::string_view>>> harmless;
  std::vector<std::string>
      unproved;  // a line for each case that stayed green, or was red before it was spoiled
};

// Throws BadInput, Unavailable and Interrupted.
MutationResults mutate_cases(const GateOptions& options, const std::optional<std::string>& backend,
                             RunObserver& observer);
RunOutcome outcome_of(const MutationResults& results, RunObserver& observer);

}  // namespace ulpgate::gate
