// Compares two results of a reduction, contraction or convolution, whose sums may differ from run to run.
#pragma once

#include "reports/compare/conditions.hpp"
#include "reports/compare/differences.hpp"

namespace ulpgate::reports {

bool both_repeat(const Tensor& before, const Tensor& after);

// A kernel with a race is wrong in another way each time, so its counts and errors say nothing.
bool is_erratic(const CaseResult& before, const CaseResult& after);

// For results on the same inputs.
Differences compare_tensors(const CaseResult& before, const CaseResult& after, const Conditions& conditions,
                            bool same_bits);

// For results on other shapes or data. A width that fell below the declared one is worse, and larger errors
// are a doubt.
Differences compare_unrelated_tensors(const CaseResult& before, const CaseResult& after);

}  // namespace ulpgate::reports
