// Evaluates a screen's function at inputs given by their indices.
#pragma once

#include <array>
#include <cstdint>

#include "screens/domain.hpp"
#include "screens/enclosure.hpp"
#include "screens/ends.hpp"

namespace ulpgate::screen {

template <class T>
using Batch = std::array<T, platform::batch_size>;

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

}  // namespace ulpgate::screen
