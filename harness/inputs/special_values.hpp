// The values of a type at which code changes its path.
#pragma once

#include <vector>

#include "numbers/signature.hpp"

namespace ulpgate::harness {

// Each special value of each argument, crossed with those of the others.
std::vector<Point> special_points(const Signature& signature);

}  // namespace ulpgate::harness
