// A function with narrow values is a staircase, and goes wrong at the edges of its steps.
#pragma once

#include "harness/case.hpp"

namespace ulpgate::harness {

// The inputs on both sides of each edge. None unless the function has one real argument, and has a narrow
// result or converts to a narrow type.
std::vector<Point> inputs_at_narrow_steps(const Case& subject);

}  // namespace ulpgate::harness
