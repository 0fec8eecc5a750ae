// How a run's text ends, whether it has a row for each case or a summary.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace ulpgate::reports {

// PASS or FAIL, then how much was not checked, then the totals. Users' scripts read the totals, so that line
// keeps its form and its place.
std::string last_lines(const Report& report);

}  // namespace ulpgate::reports
