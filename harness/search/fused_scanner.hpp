// Scans windows by a kernel's fused scan (backends/abi/fused_scan.hpp), which needs no arrays of inputs.
#pragma once

#include <span>

#include "harness/backend/backend.hpp"
#include "screens/window.hpp"

namespace ulpgate::harness {

// Null if the backend has none for that kernel.
const Kernel* fused_scan_of(const Backend& backend, const std::string& kernel);

// Fills in the slices' answers, apart from their outputs, which must come from the kernel itself. Any thread
// may call.
void scan_fused(const Backend& backend, const Kernel& scan, std::span<screen::Slice> slices);

// Whether the slice's `output` has the error that the scan found at its worst input. If not, the scan and the
// kernel were compiled into different arithmetic.
bool output_bears_out_scan(const screen::Slice& slice);

}  // namespace ulpgate::harness
