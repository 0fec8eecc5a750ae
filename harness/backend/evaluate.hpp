// Runs a pointwise kernel on a list of inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"

namespace ulpgate::harness {

struct Outputs {
  std::vector<Bits> values;
  std::uint64_t broken_guards = 0;
};

Outputs evaluate(const Backend& backend, const Kernel& kernel, const Signature& signature,
                 std::span<const Point> points);

}  // namespace ulpgate::harness
