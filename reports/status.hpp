// From a case's figures to its status.
#pragma once

#include "reports/report.hpp"

namespace ulpgate::reports {

// Sets the status and the reason, and names the known failures that did not show.
void decide_status(Case& result);

// Empty if the case ran, and each of its inputs was held to a limit or is declared to need none.
std::string why_requirement_is_unmet(const Case& result);

// Fails a case to which the baseline objects, or that is required and was not held to a budget.
void apply_ruling(const Ruling& ruling, Case& result);

}  // namespace ulpgate::reports
