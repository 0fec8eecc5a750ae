// Scans windows by a kernel's fused scan (backends/abi/fused_scan.hpp), which needs no arrays of inputs.
#pragma once

#include <span>

#include "harness/backend/backend.hpp"
#include "harness/search/turn.hpp"

namespace ulpgate::harness {

// Null if the backend has none for that kernel.
const Kernel* fused_scan_of(const Backend& backend, const std::string& kernel);

// Fills in the answers of the turns that have a window, apart from the outputs, which must come from the
// kernel itself. A window has at most 2^24 inputs.
void scan_fused(const Backend& backend, const Kernel& scan, std::span<Turn> turns);

// Whether the output at the turn's worst input has the error that the scan found there. If not, the scan and
// the kernel were compiled into different arithmetic.
bool output_bears_out_scan(const Turn& turn);

}  // namespace ulpgate::harness
