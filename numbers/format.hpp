// The tested types and their encodings.
#pragma once

#include <cstdint>

#include "numbers/portable.hpp"

namespace ulpgate {

enum class Type : std::uint8_t { f16, bf16, f32, f64, i32, i64, e4m3, e5m2 };
enum class Rounding : std::uint8_t { nearest, toward_zero, upward, downward };

// A binary floating-point format in the manner of IEEE 754.
struct Format {
  int precision;
  int exponent_bits;

  constexpr int width() const { return precision + exponent_bits; }
  constexpr int emax() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr int emin() const { return 1 - emax(); }

  constexpr Bits sign_bit() const { return Bits{1} << (width() - 1); }
  constexpr Bits min_normal() const { return Bits{1} << (precision - 1); }
  constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  constexpr Bits max_finite() const { return infinity() - 1; }
  constexpr Bits quiet_bit() const { return min_normal() >> 1; }
  constexpr Bits quiet_nan() const { return infinity() | quiet_bit(); }

  constexpr Bits unsigned_part(Bits bits) const { return bits & (sign_bit() - 1); }
  constexpr bool is_negative(Bits bits) const { return (bits & sign_bit()) != 0; }
  constexpr bool is_zero(Bits bits) const { return unsigned_part(bits) == 0; }
  constexpr bool is_subnormal(Bits bits) const {
    return !is_zero(bits) && unsigned_part(bits) < min_normal();
  }
  constexpr bool is_infinite(Bits bits) const { return unsigned_part(bits) == infinity(); }
  constexpr bool is_nan(Bits bits) const { return unsigned_part(bits) > infinity(); }
  constexpr bool is_signalling(Bits bits) const { return is_nan(bits) && (bits & quiet_bit()) == 0; }

  // The place of a value among all values in order, with both zeros at 0.
  constexpr std::int64_t rank(Bits bits) const {
    const auto distance = static_cast<std::int64_t>(unsigned_part(bits));
    return is_negative(bits) ? -distance : distance;
  }
  constexpr Bits at_rank(std::int64_t rank) const {
    return rank < 0 ? sign_bit() | static_cast<Bits>(-rank) : static_cast<Bits>(rank);
  }
};

// The types in which errors are measured. The others are only ever arguments.
constexpr bool is_real(Type type) { return type <= Type::f64; }
constexpr bool is_integer(Type type) { return type == Type::i32 || type == Type::i64; }

// For real types only.
constexpr Format format_of(Type type) {
  switch (type) {
    case Type::f16:
      return {11, 5};
    case Type::bf16:
      return {8, 8};
    case Type::f32:
      return {24, 8};
    default:
      return {53, 11};
  }
}

constexpr int width_of(Type type) {
  if (is_integer(type)) return type == Type::i32 ? 32 : 64;
  return is_real(type) ? format_of(type).width() : 8;
}

// The f16 that equals an fp8. e4m3 has no infinities: its last binade holds numbers, and one NaN.
constexpr Bits fp8_to_f16(Type type, Bits bits) {
  if (type == Type::e5m2) return bits << 8;
  const Bits sign = (bits & 0x80) << 8;
  Bits size = bits & 0x7f;
  if (size == 0 || size == 0x7f) return sign | (size == 0 ? 0 : format_of(Type::f16).quiet_nan());
  Bits rebias = 8;
  for (; size < 8; size *= 2) --rebias;
  return sign | ((size << 7) + (rebias << 10));
}

// Exact, since a double holds every value of every format. A NaN keeps its sign and loses its payload.
ULPGATE_PORTABLE double decode(Format format, Bits bits) {
  const Bits unsigned_part = format.unsigned_part(bits);
  double value = 0;
  if (unsigned_part >= format.infinity()) {
    value = format.is_nan(bits) ? not_a_number : inf;
  } else {
    const int field = static_cast<int>(unsigned_part >> (format.precision - 1));
    const int binade = field == 0 ? 0 : field - 1;
    const Bits significand = unsigned_part - (static_cast<Bits>(binade) << (format.precision - 1));
    value = scaled(static_cast<double>(static_cast<std::int64_t>(significand)),
                   format.emin() + binade - format.precision + 1);
  }
  return format.is_negative(bits) ? -value : value;
}

// A large i64 is rounded.
ULPGATE_PORTABLE double decode(Type type, Bits bits) {
  if (type == Type::i32) return static_cast<std::int32_t>(bits);
  if (type == Type::i64) return static_cast<double>(static_cast<std::int64_t>(bits));
  return is_real(type) ? decode(format_of(type), bits) : decode(format_of(Type::f16), fp8_to_f16(type, bits));
}

}  // namespace ulpgate
