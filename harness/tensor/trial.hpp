// A trial is one call of a tensor kernel, on data that were made for one of the checks. Whatever writes the
// data also describes them in a Trial, from which `bound_for` works out how large an error each output may
// have.
#pragma once

#include <cstdint>
#include <string>

namespace ulpgate::harness::tensor {

enum class TrialKind : std::uint8_t { exact, bounded, probed };

struct Trial {
  static constexpr int unlimited = 1000;

  TrialKind check = TrialKind::exact;
  std::string data;        // in words, for a message
  std::int64_t terms = 0;  // the most in any output, not counting zeros, or 1 and -1 in a product
  // An arithmetic that keeps this many bits of each input, and of each partial result, computes these data
  // with no rounding in any order. So if the budget declares at least as many, and no transform, the sum
  // itself must be exact.
  int input_bits = unlimited;
  int accumulator_bits = unlimited;
  bool cancels = true;  // whether terms may cancel; if so, an error in the result's ulps means little
  // NaN is then right too, as a compensated sum gives it. These data are in no digest, so that stored reports
  // that lack them can still be compared.
  bool has_infinite_sums = false;
};

}  // namespace ulpgate::harness::tensor
