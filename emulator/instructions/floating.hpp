// Floating-point steps that several instructions share. None has a branch that a compiler must keep, so a
// loop over the lanes that calls them is vectorised.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

// An f16 in a lane. Instructions compute in f64, and the result is rounded when it is written. For sums,
// products and fused multiply-adds of f16s, that gives the same bits as one rounding.
struct Half {
  double value;
};

// Unlike || and &&, these leave the compiler no branch to keep.
inline bool either(bool x, bool y) { return x | y; }
inline bool both(bool x, bool y) { return x & y; }

// std::clamp returns a reference, which keeps a loop from being vectorised. NaN gives `least`.
template <class T>
T clamped(T x, T least, T greatest) {
  const T raised = x > least ? x : least;
  return raised < greatest ? raised : greatest;
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, u32, u64>;

template <class T>
struct Layout {
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr int top_exponent = 2 * bias + 1;
  static constexpr BitsOf<T> quiet_bit = BitsOf<T>{1} << (fraction_bits - 1);
};

template <class T>
BitsOf<T> bits_of(T x) {
  return std::bit_cast<BitsOf<T>>(x);
}

// As it is stored, with its bias.
template <class T>
i32 exponent_field(T x) {
  return static_cast<i32>(bits_of(x) >> Layout<T>::fraction_bits) & Layout<T>::top_exponent;
}

// For a normal result.
template <class T>
T power_of_two(i32 exponent) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(exponent + Layout<T>::bias) << Layout<T>::fraction_bits);
}

// What an invalid operation gives has its sign bit set.
template <class T>
constexpr T invalid_result = -std::numeric_limits<T>::quiet_NaN();

template <class T>
T quieted(T x) {
  return std::bit_cast<T>(bits_of(x) | Layout<T>::quiet_bit);
}

template <class T>
bool is_signalling(T x) {
  return both(std::isnan(x), (bits_of(x) & Layout<T>::quiet_bit) == 0);
}

template <class T>
bool is_zero_or_not_finite(T x) {
  return (x == 0) | !(std::abs(x) <= std::numeric_limits<T>::max());
}

template <class T>
T flushed(T x, T least_normal = std::numeric_limits<T>::min()) {
  return std::abs(x) < least_normal ? std::copysign(T{0}, x) : x;
}

// The two results of C's frexp.
template <class T>
i32 binary_exponent(T x) {
  const bool is_subnormal = std::abs(x) < std::numeric_limits<T>::min();
  const i32 exponent = exponent_field(x * (is_subnormal ? T{0x1p64} : T{1})) - Layout<T>::bias + 1;
  return is_zero_or_not_finite(x) ? 0 : exponent - (is_subnormal ? 64 : 0);
}

template <class T>
T significand_of(T x) {
  const T normal = x * (std::abs(x) < std::numeric_limits<T>::min() ? T{0x1p64} : T{1});
  const BitsOf<T> kept = bits_of(normal) & ~bits_of(std::numeric_limits<T>::infinity());
  return is_zero_or_not_finite(x) ? normal : std::bit_cast<T>(kept | bits_of(T{0.5}));
}

// C's ldexp. The first product is exact, so there is one rounding.
template <class T>
T times_power_of_two(T x, i32 exponent) {
  constexpr int far = Layout<T>::bias + Layout<T>::fraction_bits + 8;
  const i32 total = clamped(clamped(exponent, -4 * far, 4 * far) + binary_exponent(x), -far, far);
  return significand_of(x) * power_of_two<T>(total >> 1) * power_of_two<T>(total - (total >> 1));
}

// A number is preferred to a NaN, but in IEEE mode a signalling NaN comes through. -0 is less than +0.
template <bool is_max, bool ieee_mode = true, class T>
T min_or_max(T x, T y) {
  const T of_equals = std::bit_cast<T>(is_max ? bits_of(x) & bits_of(y) : bits_of(x) | bits_of(y));
  const T ordered = x == y ? of_equals : (is_max ? x > y : x < y) ? x : y;
  const T number = std::isnan(x) ? y : std::isnan(y) ? x : ordered;
  if constexpr (!ieee_mode) return number;
  return is_signalling(x) ? quieted(x) : is_signalling(y) ? quieted(y) : number;
}

// x + y, rounded to odd: an inexact sum gets a last bit of 1. Rounding that to a format with two bits fewer,
// or more, gives the same as rounding the exact sum. It needs the host to round to nearest.
inline double sum_rounded_to_odd(double x, double y) {
  const double sum = x + y;
  const double part_of_y = sum - x;
  const double error = (x - (sum - part_of_y)) + (y - part_of_y);
  const u64 toward_zero = bits_of(sum) - ((error < 0) != (sum < 0) ? 1 : 0);
  return std::abs(error) > 0 ? std::bit_cast<double>(toward_zero | 1) : sum;
}

constexpr double least_normal_half = 0x1p-14;

// Of the low 16 bits. A signalling NaN stays one.
inline double value_of_half(u32 bits) {
  const u64 size = u64{bits & 0x7fff} << 42;
  const double finite = static_cast<double>(static_cast<i32>(bits & 0x3ff)) * 0x1p-24;
  const u64 exponent_change = u64{(bits & 0x7c00) == 0x7c00 ? 2047U - 31 : 1023U - 15} << 52;
  const u64 result = (bits & 0x7c00) == 0 ? bits_of(finite) : size + exponent_change;
  return std::bit_cast<double>(result | u64{bits & 0x8000} << 48);
}

// Rounds in the host's current mode.
inline u32 bits_of_half(double x) {
  // Adding a number whose last place is the f16's makes the host do the rounding.
  const double shifter =
      std::copysign(power_of_two<double>(clamped(exponent_field(x) - 1023, -14, 900) + 42), x);
  const double rounded = (x + shifter) - shifter;
  // With this scale an f32 overflows where an f16 does, to infinity or to the largest number, as the mode
  // says.
  const u32 normal = ((bits_of(static_cast<float>(rounded) * 0x1p112F) & 0x7fffffff) >> 13) - (224 << 10);
  const double size = std::abs(rounded);
  const auto subnormal = static_cast<u32>(static_cast<i32>(clamped(size, 0.0, least_normal_half) * 0x1p24));
  return (size < least_normal_half ? subnormal : normal) | static_cast<u32>(bits_of(x) >> 48 & 0x8000);
}

}  // namespace ulpgate::emulator
