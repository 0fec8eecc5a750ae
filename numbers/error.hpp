// The error measures. docs/errors.md defines them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "numbers/exact.hpp"

namespace ulpgate {

enum class Mismatch : std::uint8_t { none, nan, infinity, zero_sign, range, bits, unwritten, overrun };
constexpr int mismatch_kinds = 8;

constexpr double largest_figure = 1e300;

// A mismatch has no size: its figures are all zero, but for `out_of_range`.
struct Error {
  Mismatch mismatch = Mismatch::none;
  std::uint64_t steps = 0;
  double ulp = 0;
  double absolute = 0;
  double relative = 0;
  // In ulps of the function's size nearby. That is `ulp`, but beside a zero and for a complex result.
  double nearby_ulp = 0;
  double out_of_range = 0;  // the absolute error of a `range` mismatch
};

ULPGATE_PORTABLE void raise_to(Error& largest, const Error& error) {
  largest.steps = std::max(largest.steps, error.steps);
  largest.ulp = std::max(largest.ulp, error.ulp);
  largest.absolute = std::max(largest.absolute, error.absolute);
  largest.relative = std::max(largest.relative, error.relative);
  largest.nearby_ulp = std::max(largest.nearby_ulp, error.nearby_ulp);
  largest.out_of_range = std::max(largest.out_of_range, error.out_of_range);
}

// For numbers and infinities; both zeros are one point.
constexpr std::uint64_t steps_between(Format format, Bits a, Bits b) {
  const auto high = static_cast<std::uint64_t>(std::max(format.rank(a), format.rank(b)));
  const auto low = static_cast<std::uint64_t>(std::min(format.rank(a), format.rank(b)));
  return high - low;
}

namespace detail {

// What a + b loses when it is rounded to `sum`.
ULPGATE_PORTABLE double rounding_loss(double a, double b, double sum) {
  const double b_kept = sum - a;
  return (a - (sum - b_kept)) + (b - b_kept);
}

// |got - head - tail|, rounded up: an error a hair over its limit must not round back onto it.
ULPGATE_PORTABLE double distance(double got, double head, double tail) {
  if (magnitude(got) >= largest_figure) return largest_figure;
  const double coarse = got - head;
  const double fine = rounding_loss(got, -head, coarse) - tail;
  const double sum = coarse + fine;
  const double loss = rounding_loss(coarse, fine, sum);
  const bool rounded_down = loss != 0 && is_negative(loss) == is_negative(sum);
  return bit_cast<double>(bit_cast<Bits>(magnitude(sum)) + (rounded_down ? 1 : 0));
}

ULPGATE_PORTABLE Error size_of_error(Format format, Bits got, const Exact& exact, Bits expected) {
  const int unit = ulp_exponent(format, exact);
  const Exact ulps = in_ulps(format, exact);
  const double got_ulps = format.is_infinite(got)
                              ? scaled(format.is_negative(got) ? -1.0 : 1.0, format.emax() + 1 - unit)
                              : scaled(decode(format, got), -unit);
  Error error;
  error.steps = steps_between(format, got, expected);
  error.ulp = error.nearby_ulp = distance(got_ulps, ulps.head, ulps.tail);
  if (error.ulp == 0) return error;
  double absolute = error.ulp < largest_figure ? scaled(error.ulp, unit) : magnitude(decode(format, got));
  // The last bit of a truth that was cut off says only that it is not equal to its neighbour. For a truth of
  // 2^100 that bit is worth 0.03, however close the two really are, so it must not be taken for an error.
  if (was_cut_off(exact) && absolute <= last_bit_of(exact)) absolute = 0;
  const bool unlimited = format.is_infinite(got);
  error.absolute = unlimited ? +largest_figure : std::clamp(absolute, 0x1p-1074, +largest_figure);
  error.relative = unlimited || exact.head == 0
                       ? +largest_figure
                       : std::min(error.ulp / magnitude(ulps.head + ulps.tail), +largest_figure);
  return error;
}

}  // namespace detail

// How far `got` lies from `exact`, whose correctly rounded value is `expected`.
ULPGATE_PORTABLE Error measure(Format format, Bits got, const Exact& exact, Bits expected) {
  // A byte has room for more than a type of 4 or 6 bits.
  if (got > format.last_encoding()) return {Mismatch::bits};
  // In a format with no infinity, a value that overflows is rightly NaN too.
  if (format.is_nan(got) || format.is_nan(expected))
    return {format.is_nan(got) && format.is_nan(expected) ? Mismatch::none : Mismatch::nan};
  if (is_nan(exact.head)) return {got == expected ? Mismatch::none : Mismatch::nan};
  const bool infinite = !is_finite(exact.head);
  if (got == expected && (infinite || format.is_infinite(got) || exact.exponent > format.emax())) return {};
  // Conversions to a narrow format differ in just this: whether they overflow or saturate.
  const bool overflows_otherwise =
      format.width() <= 8 && format.is_infinite(got) != format.is_infinite(expected);
  if (infinite || exact.exponent >= format.emax() + 2 || overflows_otherwise) return {Mismatch::infinity};
  if (got != expected && format.is_zero(got) && format.is_zero(expected)) return {Mismatch::zero_sign};
  Error error = detail::size_of_error(format, got, exact, expected);
  // With a precision of one bit, an ulp is as large as the value, and every smaller number lies within it.
  if (format.precision == 1)
    error.ulp = error.nearby_ulp = std::max(error.ulp, static_cast<double>(error.steps));
  const bool is_last_number = !format.has_nan() && format.unsigned_part(got) == format.max_finite();
  const bool is_least_number = !format.has_sign() && got == 0;
  // Where a format ends in a number, nothing is nearer to what lies past it, so that is no error.
  return got == expected && (is_last_number || is_least_number) && error.ulp >= 0.5 ? Error{} : error;
}

ULPGATE_PORTABLE Error measure(Format format, Bits got, const Exact& exact,
                               Rounding rounding = Rounding::nearest) {
  return measure(format, got, exact, round_to(format, exact, rounding));
}

}  // namespace ulpgate
