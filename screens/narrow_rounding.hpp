// `round_to` again, to nearest and for the narrow formats, without branches, so that loops over it vectorise.
#pragma once

#include <algorithm>
#include <cstdint>

#include "screens/domain.hpp"

namespace ulpgate::screen {

struct NarrowRounding {
  std::uint32_t encoding;  // every NaN is the format's quiet one
  double value;            // only if it is in range
  bool is_in_range;        // not for NaN, nor for what overflows or, with no zero, underflows
};

ULPGATE_DEVICE std::uint32_t narrow_without_payload(Format format, std::uint32_t got) {
  const auto sign = static_cast<std::uint32_t>(format.sign_bit());
  const auto last_size =
      static_cast<std::uint32_t>(format.has_infinity() ? format.infinity() : format.max_finite());
  return (got & (sign - 1)) > last_size ? static_cast<std::uint32_t>(format.quiet_nan()) : got;
}

ULPGATE_DEVICE NarrowRounding round_narrowly(Format format, double value) {
  const auto sign_bit = static_cast<std::uint32_t>(format.sign_bit());
  const auto nan = static_cast<std::uint32_t>(format.quiet_nan());
  // Where there is no zero, the encodings are these many less.
  const std::uint32_t absent = format.has_sign() ? 0 : 1;
  const std::uint32_t last = static_cast<std::uint32_t>(format.max_finite()) + absent;

  const std::uint32_t high = high_word(value);
  const std::uint32_t high_size = high & 0x7fffffffU;
  const bool negative = high != high_size;
  const int exponent = static_cast<int>(high_size >> 20) - 1023;
  const int binade = std::min(std::max(exponent, format.emin()), format.emax());
  // Adding this leaves the rounded count of ulps in the low bits.
  const double shifter = power_of_two(binade - format.precision + 53);
  const double shifted = magnitude(value) + shifter;
  const std::uint32_t size = (static_cast<std::uint32_t>(binade - format.emin()) << (format.precision - 1)) +
                             static_cast<std::uint32_t>(bit_cast<Bits>(shifted));

  const bool overflows = (exponent > format.emax()) | (size > last);
  const bool underflows = !overflows & (size < absent);
  const bool has_no_value = (high_size > 0x7ff00000U) | ((absent != 0) & (negative | (high_size == 0)));
  const std::uint32_t sign = negative & (overflows | (size != 0) | format.has_minus_zero()) ? sign_bit : 0;
  const std::uint32_t number = underflows ? 0 : sign | (size - absent);
  const std::uint32_t beyond =
      narrow_without_payload(format, sign | static_cast<std::uint32_t>(format.overflow()));
  const double rounded = shifted - shifter;
  return {has_no_value ? nan
          : overflows  ? beyond
                       : number,
          negative ? -rounded : rounded, !(has_no_value | overflows | underflows)};
}

}  // namespace ulpgate::screen
