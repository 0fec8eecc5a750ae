// Asks a backend about its packets.
#pragma once

#include <cstdint>

#include "backends/kernels/eigen/packet/protocol.hpp"
#include "harness/backend/backend.hpp"
#include "harness/packet/element.hpp"

namespace ulpgate::harness::packet {

using ulpgate::packet::Traits;

// Which packet of a type a case is about: the one that Eigen's expressions use, a GPU's half2, or a scalar.
enum class Packing : std::uint8_t { widest, pair, single };

// Both throw Refusal.
Traits read_traits(const Backend& backend, const Kernel& kernel);
int lanes_of(const Backend& backend, const Element& element, Packing packing);

inline bool is_gpu(const Backend& backend) { return backend.description().toolchain.platform != "host"; }

}  // namespace ulpgate::harness::packet
