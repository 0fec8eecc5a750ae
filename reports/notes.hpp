// What the terminal says below its table.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

// Known failures and those that did not show, where large errors lie, and where two paths disagree.
std::string notes(const std::vector<Case>& cases);

}  // namespace ulpgate::reports
