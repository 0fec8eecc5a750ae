// The mutations that are no fault of some case, and why.
#pragma once

#include <string>

#include "harness/mutation/mutation.hpp"
#include "reports/report.hpp"

namespace ulpgate::suites {

// For a case that stayed green under the mutation. Empty if it should not have.
std::string why_harmless(const reports::CaseResult& mutated, harness::Mutation mutation);

}  // namespace ulpgate::suites
