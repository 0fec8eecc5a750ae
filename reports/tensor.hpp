// What the four checks of a reduction, contraction or convolution found. docs/tensors.md explains them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::reports {

// Of a tensor operation: which wrong kernels would have passed on the same data.
struct Strength {
  std::uint64_t shapes_where_zeros_pass = 0;
  std::uint64_t shapes_where_dropped_term_passes = 0;  // the last term of each sum
  int lower_precision = 0;                             // the bits of the next type below the accumulator
  bool lower_precision_passes = false;                 // at every shape
};

struct Tensor {
  std::uint64_t shapes = 0;
  std::uint64_t most_terms = 0;
  double covered = 0;                 // the share of positions whose loss the exact check would show
  std::optional<double> bound_share;  // none where no bound says anything
  // The fewest that a probe found. None where it found no loss, or could not tell.
  std::optional<int> input_bits;
  std::optional<int> accumulator_bits;
  std::vector<std::string> probes;  // the same in words
  std::optional<bool> repeatable;
  // Of the outputs that were rounded, which an order of summation changes. The case's digest leaves them out.
  std::string rounded_digest;
  std::uint64_t shapes_left_out = 0;  // as too large for the emulator; they are not among the `shapes`
  // Only a tensor operation has these, and the last two only if it failed.
  std::optional<Strength> strength;
  std::string likely_cause;
  std::string saved_input;  // a folder of .npy files
};

// "12% of the bound, accumulates in 8 bits, not repeatable".
struct CaseResult;
std::string describe_tensor(const CaseResult& result);

}  // namespace ulpgate::reports
