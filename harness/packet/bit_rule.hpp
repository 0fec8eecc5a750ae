// The definition of a primitive whose result is known to the bit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backends/kernels/eigen/packet/protocol.hpp"
#include "harness/packet/element.hpp"
#include "numbers/signature.hpp"

namespace ulpgate::harness::packet {

// All that a call depends on but its values.
struct Shape : ulpgate::packet::Setting {
  Element from;
  Element to;
  bool on_gpu = false;
  int shift = 0;  // of both pointers from an aligned address, in elements
};

// The input of one call: its operands, one after another.
using PacketOperands = std::vector<Bits>;

// What one element of the output must hold.
struct ExpectedElement {
  enum class Requirement : std::uint8_t { untouched, anything, value };

  Requirement kind = Requirement::untouched;
  Bits bits = 0;
  Point source{};  // the inputs that it comes from, which a budget's ranges call x, y and z
};

inline ExpectedElement want(Bits bits, const Point& source) {
  return {ExpectedElement::Requirement::value, bits, source};
}

struct BitRule {
  // The output from its first element on. Whatever lies before or after it must stay untouched.
  std::vector<ExpectedElement> (*define)(const Shape&, const PacketOperands&) = nullptr;
  int operands = 1;
  int (*length)(const Shape&) = [](const Shape& shape) { return shape.lanes; };  // of each operand

  // The result is a number: all NaNs are one, and an error has a size.
  bool by_value = false;
  bool (*also_accepts)(const Shape&, const PacketOperands&, const ExpectedElement&, Bits got) = nullptr;
  // Whether the primitive is defined for these operands in a lane.
  bool (*admits)(const Shape&, const Point&) = nullptr;
  bool mask_first = false;

  // What else the calls vary: the misalignment, the count and offset, the stride.
  bool shifted = false;
  bool partial = false;
  bool strided = false;
};

}  // namespace ulpgate::harness::packet
