// The names that a function gives its arguments. Reports and budget files call them all x, y, z and w.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

// {"a", "x"} for igamma. None for a case that is not a function of a few numbers, such as a sum or a shuffle.
std::vector<std::string> argument_names_of(const CaseResult& result);

// Renames the argument of each range in a text that ulpgate wrote: "for x in [1, 2)" becomes "for a in [1,
// 2)".
std::string with_argument_names(const std::string& text, const std::vector<std::string>& names);

}  // namespace ulpgate::reports
