// A primitive that is held to a bit rule.
#pragma once

#include <memory>

#include "harness/packet/bit_rule.hpp"
#include "harness/packet/traits.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness::packet {

std::shared_ptr<const Procedure> bitwise(const BitRule& rule, const Element& from, const Element& to,
                                         Packing packing);

}  // namespace ulpgate::harness::packet
