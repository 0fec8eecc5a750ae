// From what was judged in each region of a budget to a case's result. Every way of judging ends here.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "budgets/budget.hpp"
#include "reports/report.hpp"
#include "screens/judge.hpp"

namespace ulpgate::harness {

using FiguresByRegion = std::map<budgets::Region, reports::Figures>;

// In the order of Verdict.
constexpr std::array<std::string_view, 8> verdict_names{"within", "unbounded", "allowed",   "flushed",
                                                        "known",  "fail",      "undecided", "left_out"};

reports::Case conclusion(const std::string& id, const budgets::Budget& budget, reports::Figures total,
                         const FiguresByRegion& regions);

}  // namespace ulpgate::harness
