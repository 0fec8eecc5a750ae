// What the harness and the packet kernels agree on. There are three kinds of kernel:
//   lanewise  takes rank-1 views, as any pointwise kernel does; element i goes through lane i mod lanes
//   rowwise   makes one call on each row of an [n, width] input and output, with a Setting
//   traits    has no input, and writes one Traits
#pragma once

#include <array>
#include <cstdint>

namespace ulpgate::packet {

// Of the widest packet, in bytes. Rows start this far apart or a multiple of it.
constexpr int row_alignment = 64;

constexpr const char* setting_attribute = "setting";

struct Setting {
  std::int32_t lanes = 0;   // of the result's packet, as the caller believes; if wrong, nothing is written
  std::int32_t count = 0;   // lanes that a partial load or store moves
  std::int32_t offset = 0;  // the first of them
  std::int32_t stride = 1;  // of a gather or scatter
};

// A type's name follows.
constexpr const char* traits_kernel = "packet/eigen/traits/";

// As device code sees them.
struct Traits {
  std::int32_t vectorizable = 0;
  std::int32_t size = 0;           // packet_traits
  std::int32_t unpacket_size = 0;  // unpacket_traits
  std::int32_t bytes = 0;
  std::array<char, 2048> flags{};  // each Has... that is set and a space; a NUL ends a complete list
};

}  // namespace ulpgate::packet
