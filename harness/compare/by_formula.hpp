// Judges an output whose truth is a user's formula.
#pragma once

#include "harness/compare/certify.hpp"

namespace ulpgate::harness {

// Given the point, its truth and the output, fills in the judgement. Where the formula has
// several values, it also fills in the truth, with the one that the output is held to.
void judge_against_formula(const references::Formula& formula, const Task& task, JudgedOutput& judged);

}  // namespace ulpgate::harness
