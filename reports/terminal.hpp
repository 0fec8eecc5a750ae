// A report for people at a terminal.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace ulpgate::reports {

// Pieces of shell commands, already quoted.
struct Invocation {
  std::string program;
  std::string options;      // those that `eval` and `run` share
  std::string run_options;  // those of `run` alone
};

// "cuda: NVIDIA H100, nvcc 13.0.88 -O3, cuda 13.0"
std::string describe(const Backend& backend);

// "1.931 ulp, 2 steps", or "nan mismatch"
std::string describe_error(const Sample& sample);

// What failed and how to repeat it, then a row for each case, then the totals.
std::string terminal_text(const Report& report, const Invocation& invocation);

}  // namespace ulpgate::reports
