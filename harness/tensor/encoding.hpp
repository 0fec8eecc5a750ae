// Between doubles and the four real types' bits, fast enough for billions of elements.
#pragma once

#include <cstdint>
#include <type_traits>

#include "numbers/type.hpp"
#include "screens/poison.hpp"

namespace ulpgate::harness::tensor {

template <Type type>
struct Encoding {
  using Word = std::conditional_t<type == Type::f64, std::uint64_t,
                                  std::conditional_t<type == Type::f32, std::uint32_t, std::uint16_t>>;
  static constexpr Format format = format_of(type);
  static constexpr Bits guard = guard_value(type);

  // For finite values that the type holds exactly.
  static Word encode(double value) {
    if constexpr (type == Type::f64) return bit_cast<Word>(value);
    const auto bits = bit_cast<std::uint32_t>(static_cast<float>(value));
    if constexpr (type != Type::f16) return static_cast<Word>(bits >> (type == Type::bf16 ? 16 : 0));
    const std::uint32_t size = magnitude(value) < 0x1p-14
                                   ? static_cast<std::uint32_t>(magnitude(value) * 0x1p24)
                                   : ((bits & 0x7fffffff) >> 13) - ((127 - 15) << 10);
    return static_cast<Word>((bits >> 31 << 15) | size);
  }

  static double decode(Word word) {
    if constexpr (type == Type::f64) {
      return bit_cast<double>(word);
    } else if constexpr (type == Type::f16) {
      return ulpgate::decode(format, word);
    } else {
      return bit_cast<float>(static_cast<std::uint32_t>(word) << (type == Type::bf16 ? 16 : 0));
    }
  }
};

// Calls action(Encoding<type>{}).
template <class Action>
auto with_encoding(Type type, const Action& action) {
  switch (type) {
    case Type::f16:
      return action(Encoding<Type::f16>{});
    case Type::bf16:
      return action(Encoding<Type::bf16>{});
    case Type::f32:
      return action(Encoding<Type::f32>{});
    default:
      return action(Encoding<Type::f64>{});
  }
}

}  // namespace ulpgate::harness::tensor
