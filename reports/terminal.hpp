// A report for people at a terminal.
#pragma once

#include <string>

#include "reports/diff.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {

// "cuda: NVIDIA H100, nvcc 13.0.88 -O3, cuda 13.0"
std::string describe(const BackendDescription& backend);

// What failed and how to repeat it, then a row for each case, then the verdict and the totals.
std::string terminal_text(const Report& report, const Invocation& invocation);
// The same for a run of many cases, with a row for each suite and library. Only its commands and its totals
// may be wider than the terminal.
std::string terminal_summary(const Report& report, const Invocation& invocation);

// Lines that those two share. "FAIL id: reason"
std::string failure_heading(const CaseResult& result);
// Empty if the run had no baseline.
std::string against_baseline(const Report& report);

// The cases that could not be compared with the baseline, and those whose status changed but not their bits.
std::string baseline_notes(const Report& report);

}  // namespace ulpgate::reports
