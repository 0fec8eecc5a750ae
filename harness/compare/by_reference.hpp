// Judges one output against its function's truth.
#pragma once

#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// Given the point, its truth and the output, fills in the rest but for the region.
void judge_against_reference(const references::Function& function, const Task& task, JudgedOutput& judged);

}  // namespace ulpgate::harness
