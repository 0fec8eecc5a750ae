// Bit operations that scalar and vector instructions share.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

template <class T>
constexpr u32 width_of = 8 * sizeof(T);

template <class T>
T field_mask(u32 width, u32 first) {
  return ((T{1} << width % width_of<T>)-1) << first % width_of<T>;
}

// A signed type's field is extended by its own top bit.
template <class T>
T bit_field(T x, u32 first, u32 width) {
  const u32 unused = (width_of<T> - std::min(width, width_of<T>)) % width_of<T>;
  return width == 0 ? 0 : static_cast<T>(x >> first % width_of<T> << unused) >> unused;
}

inline u32 reversed_bits(u32 x) {
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  x = (x >> 4 & 0x0f0f0f0f) | (x & 0x0f0f0f0f) << 4;
  return __builtin_bswap32(x);
}

// These three give -1 where all bits are alike.
template <class T>
i32 zeros_above(T x) {
  return x == 0 ? -1 : std::countl_zero(x);
}

template <class T>
i32 zeros_below(T x) {
  return x == 0 ? -1 : std::countr_zero(x);
}

template <class T>
i32 copies_of_sign(T x) {
  return zeros_above(static_cast<std::make_unsigned_t<T>>(x < 0 ? ~x : x));
}

}  // namespace ulpgate::emulator
