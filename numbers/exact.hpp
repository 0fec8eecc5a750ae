// A real number held well enough to round it to any format and to measure errors from it.
#pragma once

#include <algorithm>

#include "numbers/type.hpp"

namespace ulpgate {

// The value (head + tail) * 2^exponent, with 1 <= |head| < 2 and a tail of the same sign below head's last
// bit. Zeros, infinities and NaN are in head alone.
//
// A value of more than 106 bits is cut off there and its last bit is set ("rounded to odd"). It then compares
// with every shorter number as the true value does, so nothing that follows rounds twice.
struct Exact {
  double head = 0;
  double tail = 0;
  int exponent = 0;
};

ULPGATE_PORTABLE bool is_ordinary(const Exact& exact) { return exact.head != 0 && is_finite(exact.head); }

// Whether the last of its 106 bits is set, as it is for every value that has more.
ULPGATE_PORTABLE bool was_cut_off(const Exact& exact) {
  return static_cast<Bits>(magnitude(exact.tail) * 0x1p105) % 2 == 1;
}
ULPGATE_PORTABLE double last_bit_of(const Exact& exact) { return scaled(1, exact.exponent - 105); }

ULPGATE_PORTABLE Exact exactly(double value) {
  if (value == 0 || !is_finite(value)) return {value, 0, 0};
  const int lift = magnitude(value) < 0x1p-1022 ? 64 : 0;
  const Bits bits = bit_cast<Bits>(value * power_of_two(lift));
  constexpr Bits field = Bits{0x7ff} << 52;
  return {bit_cast<double>((bits & ~field) | (Bits{1023} << 52)), 0,
          static_cast<int>((bits & field) >> 52) - 1023 - lift};
}

// The exponent of a format's ulp at a finite value.
ULPGATE_PORTABLE int ulp_exponent(Format format, const Exact& exact) {
  return (exact.head == 0 ? format.emin() : std::max(exact.exponent, format.emin())) - format.precision + 1;
}

// A finite value counted in ulps, as head + tail. Far below the subnormals it stays at 2^-900, not zero.
ULPGATE_PORTABLE Exact in_ulps(Format format, const Exact& exact) {
  const double scale = power_of_two(std::clamp(exact.exponent - ulp_exponent(format, exact), -900, 900));
  return {exact.head * scale, exact.tail * scale, 0};
}

// In a format with no sign, zero and what is negative become NaN, and what is too small the least number.
ULPGATE_PORTABLE Bits round_to(Format format, const Exact& exact, Rounding rounding = Rounding::nearest) {
  if (is_nan(exact.head)) return format.quiet_nan();
  const bool negative = is_negative(exact.head);
  const Bits sign = negative ? format.sign_bit() : 0;
  if (!format.has_sign() && !(exact.head > 0)) return format.quiet_nan();
  if (!is_ordinary(exact)) return exact.head == 0 ? format.flushed(sign) : sign | format.overflow();

  const bool nearest = rounding == Rounding::nearest;
  const bool outward = rounding == (negative ? Rounding::downward : Rounding::upward);
  const Bits farthest = nearest || outward ? format.overflow() : format.max_finite();
  if (exact.exponent > format.emax()) return sign | farthest;

  const Exact ulps = in_ulps(format, exact);
  const auto whole = static_cast<std::int64_t>(magnitude(ulps.head));
  const double head_fraction = magnitude(ulps.head) - static_cast<double>(whole);
  // Adding the tail to a fraction could round, so there it only breaks ties.
  const double fraction = head_fraction == 0 ? magnitude(ulps.tail) : head_fraction;
  const bool beyond_fraction = head_fraction != 0 && ulps.tail != 0;
  const bool carry = nearest ? fraction > 0.5 || (fraction == 0.5 && (beyond_fraction || whole % 2 == 1))
                             : outward && fraction != 0;
  const auto binade = static_cast<Bits>(std::max(exact.exponent - format.emin(), 0));
  Bits size = (binade << (format.precision - 1)) + static_cast<Bits>(whole) + (carry ? 1 : 0);
  if (size == 0) return format.flushed(sign);
  if (!format.has_sign()) size -= format.min_normal();
  return sign | (size < farthest ? size : farthest);
}

ULPGATE_PORTABLE Bits round_to(Format format, double value, Rounding rounding = Rounding::nearest) {
  return round_to(format, exactly(value), rounding);
}

// Whether a value is exactly one of a format's. Every NaN is one value, and the two zeros are two.
ULPGATE_PORTABLE bool is_value_of(Format format, double value) {
  if (is_nan(value)) return format.has_nan();
  return bit_cast<Bits>(decode(format, round_to(format, value))) == bit_cast<Bits>(value);
}

}  // namespace ulpgate
