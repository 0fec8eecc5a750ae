// A real function that is applied to each lane: the pointwise engine, and then each special value in every
// lane.
#pragma once

#include <memory>

#include "harness/packet/traits.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness::packet {

std::shared_ptr<const Procedure> lanewise(const Element& element, Packing packing);

}  // namespace ulpgate::harness::packet
