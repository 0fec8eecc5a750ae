// The inputs of a case that is not swept.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/case.hpp"

namespace ulpgate::harness {

struct Inputs {
  std::vector<Point> points;  // in order, and none twice
  bool exhaustive = false;
};

// Special values, every exponent, the landmarks, and samples. A Sampler may build on them.
std::vector<Point> usual_inputs(const Case& subject, Effort effort, std::uint64_t seed);

Inputs fixed_inputs(const Case& subject, Effort effort, std::uint64_t seed);

}  // namespace ulpgate::harness
