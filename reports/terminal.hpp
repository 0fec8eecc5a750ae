// A report for people at a terminal.
#pragma once

#include <string>

#include "reports/diff.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {

// "cuda: NVIDIA H100, nvcc 13.0.88 -O3, cuda 13.0"
std::string describe(const BackendDescription& backend);

// What failed and how to repeat it, then a row for each case, then the totals.
std::string terminal_text(const Report& report, const Invocation& invocation);

// The cases that could not be compared with the baseline, and those whose status changed but not their bits.
std::string baseline_notes(const Report& report);

}  // namespace ulpgate::reports
