// What to make of an emulated case whose status is not the same under all models (reports/models.hpp). As
// with an undecided input, nobody can say whether the hardware keeps the limit.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace ulpgate::gate {

// Both take a result whose `nearest_status` and `other_models` have their own statuses.

// Names the instructions, and says what each model finds, with an input that breaks the limit.
std::string describe_disagreement(const reports::CaseResult& result);
// Whether the case is red: some model fails it, and either the user asked for this very case to be held to a
// limit, or that model's failure is too large to leave open.
bool disagreement_is_red(const reports::CaseResult& result, const reports::GateFacts& facts);

}  // namespace ulpgate::gate
