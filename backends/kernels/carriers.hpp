// An integer result travels as the float that equals it, so that it can be poisoned and judged like any
// other.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "backends/kernels/types.hpp"

namespace ulpgate::kernels {

template <class From>
using Carrier = std::conditional_t<std::is_same_v<From, f64>, f64, f32>;

// Every right result is exact in the carrier. A wrong one must not be rounded onto it, so it becomes a half,
// which is never right.
template <class Real, class Integer>
ULPGATE_DEVICE Real carried(Integer value) {
  const auto real = static_cast<Real>(value);
  if (value == std::numeric_limits<Integer>::max()) return real;
  return real < Real{0x1p63} && static_cast<std::int64_t>(real) == value ? real : Real{0.5};
}

}  // namespace ulpgate::kernels
