// What the terminal says below its table.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

// "a, b, c and 5 more"
std::string first_few(const std::vector<std::string>& ids);

// "left out 2048 inputs that are not finite"; empty if nothing was.
std::string describe_omissions(const CaseResult& result);

// A line for each known failure that did not show although every input was tried.
std::string mended_failures(const std::vector<CaseResult>& cases);

// A line for each case that is only measured because the emulator's models disagree on it.
std::string undecided_by_models(const std::vector<CaseResult>& cases);

// What was left out, known failures and those that did not show, where large errors lie, and where two paths
// disagree.
std::string notes(const std::vector<CaseResult>& cases);

}  // namespace ulpgate::reports
