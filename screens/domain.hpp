// The 2^32 inputs that a screen sweeps, and fast conversions for their types.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "numbers/signature.hpp"
#include "platform.hpp"

namespace ulpgate::screen {

// As a template's argument, this stands for all the narrow types. They share one compiled kernel, which reads
// the result's format from its Job.
constexpr Type any_narrow = Type::e4m3;

template <Type type>
using Storage = std::conditional_t<is_narrow(type), std::uint8_t,
                                   std::conditional_t<width_of(type) == 16, std::uint16_t, std::uint32_t>>;

// One f32 argument, or two of 16 bits.
template <Type result, Type argument>
constexpr Signature signature_of() {
  return {result, 32 / width_of(argument), {argument, argument}};
}

// `decode` and `round_to` again, without branches, so that loops over them vectorise.
template <Type type>
ULPGATE_DEVICE float to_float(std::uint32_t bits) {
  if constexpr (type == Type::f16) {
    const std::uint32_t size = bits & 0x7fffU;
    const std::uint32_t rebiased = (size << 13) + (size >= 0x7c00U ? 224U << 23 : 112U << 23);
    const float subnormal = static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F;
    const std::uint32_t unsigned_bits = size < 0x400U ? bit_cast<std::uint32_t>(subnormal) : rebiased;
    return bit_cast<float>(((bits & 0x8000U) << 16) | unsigned_bits);
  } else {
    return bit_cast<float>(bits << (32 - width_of(type)));
  }
}

template <Type type>
ULPGATE_DEVICE double widen(std::uint32_t bits) {
  return to_float<type>(bits);
}

ULPGATE_DEVICE std::uint32_t high_word(double value) {
  return static_cast<std::uint32_t>(bit_cast<Bits>(value) >> 32);
}

// To nearest. A NaN gives a NaN or an infinity.
template <Type type>
ULPGATE_DEVICE std::uint32_t narrow(double value) {
  if constexpr (type == Type::f32) {
    return bit_cast<std::uint32_t>(static_cast<float>(value));
  } else {
    constexpr Format format = format_of(type);
    const std::uint32_t high = high_word(value);
    const int exponent = static_cast<int>((high >> 20) & 0x7ffU) - 1023;
    const int binade = std::min(std::max(exponent, format.emin()), format.emax());
    // Adding this leaves the rounded count of ulps in the low bits.
    const double shifter = power_of_two(binade - format.precision + 53);
    const auto ulps = static_cast<std::uint32_t>(bit_cast<Bits>(magnitude(value) + shifter));
    const std::uint32_t rounded =
        (static_cast<std::uint32_t>(binade - format.emin()) << (format.precision - 1)) + ulps;
    return ((high >> 16) & 0x8000U) |
           (exponent > format.emax() ? static_cast<std::uint32_t>(format.infinity()) : rounded);
  }
}

}  // namespace ulpgate::screen
