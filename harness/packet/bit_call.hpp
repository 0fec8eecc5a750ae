// Runs a rowwise kernel on poisoned, guarded rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/packet/bit_rule.hpp"

namespace ulpgate::harness::packet {

struct RowOutcome {
  std::vector<ExpectedElement> wanted;
  std::vector<Bits> got;  // for each of those
  std::uint64_t broken_guards = 0;
};

// What an element of the output holds before the call. It is never what is wanted there.
Bits poison_for(const Element& element, const ExpectedElement& wanted);

// One outcome for each row.
std::vector<RowOutcome> call_on_rows(const Backend& backend, const Kernel& kernel, const BitRule& rule,
                                     const Shape& shape, std::span<const PacketOperands> rows);

}  // namespace ulpgate::harness::packet
