// How much a pass is worth: whether three wrong kernels would have passed on the same data.
#pragma once

#include "harness/operations/expectation.hpp"

namespace ulpgate::harness::operations {

// Each is true once some call would have failed that kernel.
struct Strength {
  bool catches_zeros = false;
  bool catches_dropped_term = false;     // the last of each sum
  bool catches_lower_precision = false;  // every step done in `lower_precision_for`

  // Tries the kernels that have not been caught yet, on at most so many rows, from both ends.
  void try_on(const Problem& problem, const Operands& operands, const Precision& precision,
              std::int64_t most_rows = INT64_MAX);
};

// The bits of the next usual type below the declared accumulator.
int lower_precision_for(const Precision& precision);

}  // namespace ulpgate::harness::operations
