// Chooses the failure that says most, finds its likely cause, and saves a small input that repeats it.
#pragma once

#include <deque>

#include "harness/operations/shape_trials.hpp"

namespace ulpgate::harness::operations {

// The shapes come with the least work first. It calls the kernel again, and does nothing if no call failed.
void describe_failure(const Specification& specification, const std::deque<ShapeTrials>& shapes,
                      reports::CaseResult& result);

}  // namespace ulpgate::harness::operations
