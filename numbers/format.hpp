// Binary floating-point formats, and the values that their encodings stand for.
#pragma once

#include <cstdint>

#include "numbers/portable.hpp"

namespace ulpgate {

enum class Rounding : std::uint8_t { nearest, toward_zero, upward, downward };

// What the encodings with the largest exponent stand for. Narrow formats cannot spare them all.
enum class TopBinade : std::uint8_t {
  infinity_and_nans,  // as in IEEE 754
  numbers_and_nan,    // only the last encoding is a NaN, and there is no infinity
  numbers,            // there is neither
};

// The narrowest formats save on zeros too. Both of the later kinds have an exponent bias that is one more.
enum class ZeroEncodings : std::uint8_t {
  both_signs,     // as in IEEE 754
  positive_only,  // the encoding of -0 is the one NaN, as in AMD's FNUZ ("finite, NaN, unsigned zero")
                  // formats
  none,           // nor is there a sign or a subnormal: the encodings begin with the least normal number
};

// A sign bit, an exponent, and a significand whose first bit is implied.
struct Format {
  int precision;  // with the implied bit
  int exponent_bits;
  TopBinade top;
  ZeroEncodings zeros = ZeroEncodings::both_signs;

  constexpr bool has_infinity() const { return top == TopBinade::infinity_and_nans; }
  constexpr bool has_nan() const {
    return top != TopBinade::numbers || zeros == ZeroEncodings::positive_only;
  }
  constexpr bool has_minus_zero() const { return zeros == ZeroEncodings::both_signs; }
  constexpr bool has_sign() const { return zeros != ZeroEncodings::none; }

  constexpr int width() const { return precision + exponent_bits - (has_sign() ? 0 : 1); }
  constexpr int emin() const { return (has_minus_zero() ? 2 : 1) - (1 << (exponent_bits - 1)); }
  constexpr int emax() const {
    return (1 << (exponent_bits - 1)) - (has_infinity() || !has_minus_zero() ? 1 : 0);
  }

  // In a format with no sign it lies just above the encoding, and is never set.
  constexpr Bits sign_bit() const { return Bits{1} << (precision + exponent_bits - 1); }
  constexpr Bits last_encoding() const { return ~Bits{0} >> (64 - width()); }
  constexpr Bits min_normal() const { return Bits{1} << (precision - 1); }
  // What a value that is too large becomes: infinity, or failing that NaN, or failing that the largest
  // number.
  constexpr Bits overflow() const {
    if (has_infinity()) return infinity();
    return sign_bit() - (zeros == ZeroEncodings::positive_only ? 0 : 1);
  }
  constexpr Bits max_finite() const { return overflow() - (has_nan() ? 1 : 0); }
  // These two are for a format that has an infinity.
  constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  constexpr Bits quiet_bit() const { return min_normal() >> 1; }
  // In a format with no NaN it is the largest number, which is what CUDA's conversions to such formats give.
  constexpr Bits quiet_nan() const { return overflow() | (has_infinity() ? quiet_bit() : 0); }

  constexpr Bits unsigned_part(Bits bits) const { return bits & (sign_bit() - 1); }
  constexpr bool is_negative(Bits bits) const { return (bits & sign_bit()) != 0; }
  constexpr bool is_zero(Bits bits) const {
    return has_minus_zero() ? unsigned_part(bits) == 0 : bits == 0 && has_sign();
  }
  constexpr bool is_subnormal(Bits bits) const {
    return unsigned_part(bits) != 0 && unsigned_part(bits) < min_normal();
  }
  constexpr bool is_infinite(Bits bits) const { return has_infinity() && unsigned_part(bits) == infinity(); }
  constexpr bool is_nan(Bits bits) const {
    if (has_infinity()) return unsigned_part(bits) > infinity();
    return zeros == ZeroEncodings::positive_only ? bits == sign_bit() : unsigned_part(bits) > max_finite();
  }
  constexpr bool is_signalling(Bits bits) const {
    return has_infinity() && is_nan(bits) && (bits & quiet_bit()) == 0;
  }
  // What flushing makes of a subnormal.
  constexpr Bits flushed(Bits bits) const { return has_minus_zero() ? bits & sign_bit() : 0; }

  // The place of a value among all values in order, with both zeros at 0.
  constexpr std::int64_t rank(Bits bits) const {
    const auto distance = static_cast<std::int64_t>(unsigned_part(bits));
    return is_negative(bits) ? -distance : distance;
  }
  constexpr Bits at_rank(std::int64_t rank) const {
    return rank < 0 ? sign_bit() | static_cast<Bits>(-rank) : static_cast<Bits>(rank);
  }
};

// Exact, since a double holds every value of every format. A NaN keeps its sign and loses its payload.
ULPGATE_PORTABLE double decode(Format format, Bits bits) {
  double value = 0;
  if (format.is_nan(bits)) {
    value = not_a_number;
  } else if (format.is_infinite(bits)) {
    value = inf;
  } else {
    const Bits unsigned_part = format.unsigned_part(bits) + (format.has_sign() ? 0 : format.min_normal());
    const int field = static_cast<int>(unsigned_part >> (format.precision - 1));
    const int binade = field == 0 ? 0 : field - 1;
    const Bits significand = unsigned_part - (static_cast<Bits>(binade) << (format.precision - 1));
    value = scaled(static_cast<double>(static_cast<std::int64_t>(significand)),
                   format.emin() + binade - format.precision + 1);
  }
  // The one NaN of an FNUZ format has no sign.
  return format.is_negative(bits) && (format.has_minus_zero() || !is_nan(value)) ? -value : value;
}

}  // namespace ulpgate
