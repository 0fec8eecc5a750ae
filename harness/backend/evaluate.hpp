// Runs a pointwise kernel on a list of inputs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"

namespace ulpgate::harness {

// How the inputs lie in memory.
struct Placement {
  bool whole_packets = false;           // the arrays are padded to a multiple of every packet's size
  std::size_t misalignment = 0;         // in elements
  std::array<std::int64_t, 3> shape{};  // of a column-major tensor; by default the arrays have rank 1
  std::size_t repeats = 1;              // the output holds the results this many times over
  // 2 for complex numbers, whose parts are consecutive arguments, or consecutive outputs.
  int argument_parts = 1;
  int result_parts = 1;
};

struct Outputs {
  std::vector<Bits> values;
  std::uint64_t broken_guards = 0;

  bool operator==(const Outputs&) const = default;
};

Outputs evaluate(const Backend& backend, const Kernel& kernel, const Signature& signature,
                 std::span<const Point> points, const Placement& placement = {});

}  // namespace ulpgate::harness
