// The definitions of the primitives that are held to bit rules.
#pragma once

#include <string_view>
#include <vector>

#include "harness/packet/bit_rule.hpp"

namespace ulpgate::suites::packet {

using harness::packet::BitRule;
using harness::packet::Element;
using harness::packet::ExpectedElement;
using harness::packet::PacketOperands;
using harness::packet::Shape;
using harness::packet::want;

struct PacketPrimitive {
  std::string_view name;
  BitRule rule;
  std::string_view variant{};
  bool on_half2 = false;  // too
};

std::vector<PacketPrimitive> moving_primitives();      // memory and lanes
std::vector<PacketPrimitive> logical_primitives();     // logic and comparisons
std::vector<PacketPrimitive> integer_primitives();     // arithmetic, minimum and maximum
std::vector<PacketPrimitive> horizontal_primitives();  // reductions, and plset

BitRule cast_rule();
BitRule reinterpret_rule();

// The definition of a primitive that treats each lane alike.
template <Bits (*of_lane)(const Shape&, const Point&)>
std::vector<ExpectedElement> each_lane(const Shape& shape, const PacketOperands& row) {
  std::vector<ExpectedElement> wanted(shape.lanes);
  for (std::size_t lane = 0; lane < wanted.size(); ++lane) {
    Point point{};
    for (std::size_t k = 0; k * wanted.size() < row.size(); ++k) point[k] = row[k * wanted.size() + lane];
    wanted[lane] = want(of_lane(shape, point), point);
  }
  return wanted;
}

}  // namespace ulpgate::suites::packet
