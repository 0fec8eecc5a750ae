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

// Where threads run in step, Eigen has other packets, which are short arrays that one thread works through.
inline bool has_gpu_packets(const Backend& backend) { return backend.device_facts().lanes > 1; }

}  // namespace ulpgate::harness::packet
