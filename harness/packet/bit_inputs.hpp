// The calls that a bit rule is tried on.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/inputs/random.hpp"
#include "harness/packet/bit_rule.hpp"

namespace ulpgate::harness::packet {

// `base` at every misalignment, count, offset and stride that the rule varies.
std::vector<Shape> shapes_for(const BitRule& rule, const Shape& base);

// Each special value and each of the samples is at every place of an operand in some row.
std::vector<PacketOperands> rows_for(const BitRule& rule, const Shape& shape, std::size_t samples,
                                     Random random);

// Whether the rule is defined for these operands in a lane.
bool admits(const BitRule& rule, const Shape& shape, const Point& point);

}  // namespace ulpgate::harness::packet
