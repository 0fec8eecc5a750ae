// Before a kernel is blamed, Boost.Math is asked whether the truth is right at the inputs that show its
// failure.
#pragma once

#include "harness/case.hpp"
#include "reports/report.hpp"

namespace ulpgate::gate {

// For a result that has its status. If the two references disagree, it becomes an error that gives both
// values.
void ask_second_opinion(const harness::Case& subject, reports::CaseResult& result);

}  // namespace ulpgate::gate
