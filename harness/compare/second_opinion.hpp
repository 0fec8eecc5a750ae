// Before a report blames a kernel, checks that Boost.Math agrees with the truth that the blame rests on.
#pragma once

#include "harness/case.hpp"
#include "references/cross_check.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// If the case failed, asks about each of the worst inputs in its result that is over its limit. Throws
// references::ReferencesDisagree.
void ask_second_opinion(const Case& subject, const reports::CaseResult& result);

}  // namespace ulpgate::harness
