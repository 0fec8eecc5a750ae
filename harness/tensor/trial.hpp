// What the judge is told of the data of one call.
#pragma once

#include <cstdint>
#include <string>

namespace ulpgate::harness::tensor {

enum class TrialKind : std::uint8_t { exact, bounded, probed };

struct Trial {
  static constexpr int unlimited = 1000;

  TrialKind check = TrialKind::exact;
  std::string data;
  std::int64_t terms = 0;  // the most in one output that are not 0, or in a product 1 or -1
  // With this many bits of each input, and of each partial result, no order of evaluation rounds.
  int input_bits = unlimited;
  int accumulator_bits = unlimited;
  bool cancels = true;  // where nothing does, an error in ulps has a meaning
};

}  // namespace ulpgate::harness::tensor
