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

// A sign bit, an exponent, and a significand whose first bit is implied. There are subnormals and two zeros.
struct Format {
  int precision;  // with the implied bit
  int exponent_bits;
  TopBinade top;

  constexpr bool has_infinity() const { return top == TopBinade::infinity_and_nans; }
  constexpr bool has_nan() const { return top != TopBinade::numbers; }

  constexpr int width() const { return precision + exponent_bits; }
  constexpr int emin() const { return 2 - (1 << (exponent_bits - 1)); }
  constexpr int emax() const { return (has_infinity() ? 1 : 2) - emin(); }

  constexpr Bits sign_bit() const { return Bits{1} << (width() - 1); }
  constexpr Bits min_normal() const { return Bits{1} << (precision - 1); }
  // What a value that is too large becomes: infinity, or failing that NaN, or failing that the largest
  // number.
  constexpr Bits overflow() const { return sign_bit() - (has_infinity() ? min_normal() : 1); }
  constexpr Bits max_finite() const { return overflow() - (has_nan() ? 1 : 0); }
  // These two are for a format that has an infinity.
  constexpr Bits infinity() const { return sign_bit() - min_normal(); }
  constexpr Bits quiet_bit() const { return min_normal() >> 1; }
  // In a format with no NaN it is the largest number, which is what conversions to such formats give.
  constexpr Bits quiet_nan() const { return overflow() | quiet_bit(); }

  constexpr Bits unsigned_part(Bits bits) const { return bits & (sign_bit() - 1); }
  constexpr bool is_negative(Bits bits) const { return (bits & sign_bit()) != 0; }
  constexpr bool is_zero(Bits bits) const { return unsigned_part(bits) == 0; }
  constexpr bool is_subnormal(Bits bits) const {
    return !is_zero(bits) && unsigned_part(bits) < min_normal();
  }
  constexpr bool is_infinite(Bits bits) const { return has_infinity() && unsigned_part(bits) == infinity(); }
  constexpr bool is_nan(Bits bits) const {
    return unsigned_part(bits) > (has_infinity() ? infinity() : max_finite());
  }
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

// Exact, since a double holds every value of every format. A NaN keeps its sign and loses its payload.
ULPGATE_PORTABLE double decode(Format format, Bits bits) {
  const Bits unsigned_part = format.unsigned_part(bits);
  double value = 0;
  if (unsigned_part > format.max_finite()) {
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

}  // namespace ulpgate
