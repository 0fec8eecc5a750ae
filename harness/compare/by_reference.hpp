// Judges one output against its function's truth. The assertion library shares it, so it uses no oneTBB.
#pragma once

#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// Given the point, its truth and the output, fills in the rest but for the region.
void judge_against_reference(const references::Function& function, const Task& task, Judged& judged);

}  // namespace ulpgate::harness
