// What `eval` takes for a bit rule: the values of each operand in turn, and words such as shift=1 or count=3.
#pragma once

#include <string>
#include <vector>

#include "harness/packet/bit_rule.hpp"

namespace ulpgate::harness::packet {

// For the settings that the rule varies.
std::vector<std::string> setting_words(const BitRule& rule, const Shape& shape);

class BitArguments {
 public:
  // Throws BadInput.
  BitArguments(const BitRule& rule, const Shape& shape, const std::vector<std::string>& words);

  // Whether the shape has the given settings, and room for the values.
  bool fit(const Shape& shape) const;
  // Each operand's values are repeated until they fill it.
  PacketOperands row(const Shape& shape) const;

 private:
  const BitRule& rule_;
  std::vector<Bits> values_;
  std::vector<std::string> settings_;
};

}  // namespace ulpgate::harness::packet
