// Inputs at the places where one function is hard, and which neither samples nor landmarks come near.
#pragma once

#include <vector>

#include "harness/case.hpp"

namespace ulpgate::harness {

// Most functions have none.
std::vector<Point> inputs_at_hard_places(const Case& subject, Effort effort, std::uint64_t seed);

}  // namespace ulpgate::harness
