// Evaluates a screen's function at inputs given by their indices.
#pragma once

#include <array>
#include <cstdint>

#include "screens/domain.hpp"
#include "screens/enclosure.hpp"

namespace ulpgate::screen {

template <class T>
using Batch = std::array<T, platform::batch_size>;

struct Ends {
  double one;
  double other;
};

template <Type type>
ULPGATE_DEVICE double first_argument(std::uint32_t index) {
  return widen<type>(index >> (32 - width_of(type)));
}

// Unused where there is one argument.
template <Type type>
ULPGATE_DEVICE double second_argument(std::uint32_t index) {
  return type == Type::f32 ? 0 : widen<type>(index & 0xffffU);
}

template <class Function, Type type>
ULPGATE_DEVICE_COLD Ends enclose_one(std::uint32_t index) {
  const Enclosure enclosure = Function::enclose(first_argument<type>(index), second_argument<type>(index));
#if ULPGATE_HAS_LANES
  return {enclosure.one.values()[0], enclosure.other.values()[0]};
#else
  return {enclosure.one, enclosure.other};
#endif
}

// For the inputs first, first + group_size, ...
template <class Function, Type type>
ULPGATE_DEVICE void enclose_batch(std::uint32_t first, Batch<double>& one, Batch<double>& other) {
#if ULPGATE_HAS_LANES
  Batch<double> x;
  Batch<double> y;
  for (std::uint32_t k = 0; k < platform::batch_size; ++k) x[k] = first_argument<type>(first + k);
  if constexpr (type != Type::f32) {
    for (std::uint32_t k = 0; k < platform::batch_size; ++k) y[k] = second_argument<type>(first + k);
  }
  bool& diverged = Lanes::diverged;
  for (std::uint32_t k = 0; k < platform::batch_size; k += Lanes::count) {
    diverged = false;
    const Enclosure lanes =
        Function::enclose(Lanes::load(&x[k]), type == Type::f32 ? 0.0 : Lanes::load(&y[k]));
    lanes.one.store(&one[k]);
    lanes.other.store(&other[k]);
    for (std::uint32_t i = k; diverged && i < k + Lanes::count; ++i) {
      const Ends ends = enclose_one<Function, type>(first + i);
      one[i] = ends.one;
      other[i] = ends.other;
    }
  }
#else
  ULPGATE_UNROLL
  for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
    const std::uint32_t index = first + k * platform::group_size;
    const Enclosure enclosure = Function::enclose(first_argument<type>(index), second_argument<type>(index));
    one[k] = enclosure.one;
    other[k] = enclosure.other;
  }
#endif
}

namespace detail {

// An odd end stands for the whole gap between its two even neighbours (enclosure.hpp), but `judge` needs a
// definite value. This gives the value in that gap that is farthest from the opposite end: just inside the
// even neighbour.
ULPGATE_PORTABLE Exact outermost(double end, double opposite) {
  const Bits bits = bit_cast<Bits>(end);
  if ((bits & 1) == 0) return exactly(end);
  const bool outer = magnitude(end) > magnitude(opposite);
  Exact exact = exactly(outer ? end : bit_cast<double>(bits - 1));
  const double tail = outer ? 0x1p-52 - 0x1p-105 : 0x1p-105;
  exact.tail = is_negative(end) ? -tail : tail;
  return exact;
}

}  // namespace detail

ULPGATE_PORTABLE Bracket bracket_of(Ends ends) {
  if (is_nan(ends.one)) return {true, {not_a_number}, {not_a_number}};
  return {is_negative(ends.one) == is_negative(ends.other), detail::outermost(ends.one, ends.other),
          detail::outermost(ends.other, ends.one)};
}

}  // namespace ulpgate::screen
