// A case's result in one line, which `ulpgate selftest` shows and holds to the table of faults.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace ulpgate::suites {

// The status; for a failure also how the outputs are wrong, how many, and where the worst is:
// "fail (zero_sign): 1 of 4412 at (-0x0p+0)".
std::string diagnosis_of(const reports::CaseResult& result);

}  // namespace ulpgate::suites
