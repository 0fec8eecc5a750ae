// How the integer results of C's functions are carried, where C allows more than one.
#pragma once

#include <limits>

#include "backends/kernels/carriers.hpp"

namespace ulpgate::kernels {

// ilogb may give INT_MIN or -INT_MAX at zero, and INT_MIN or INT_MAX at NaN. Either travels as INT_MIN.
// llogb is the same, with the ends of a long.
template <class Real, class Integer>
ULPGATE_DEVICE Real carried_ilogb(Real x, Integer result) {
  constexpr Integer largest = std::numeric_limits<Integer>::max();
  // The encoding is read, since flags under test may make a comparison flush subnormals or ignore NaN.
  using Encoding = std::conditional_t<std::is_same_v<Real, f64>, std::uint64_t, std::uint32_t>;
  constexpr auto infinity = static_cast<Encoding>(std::is_same_v<Real, f64> ? 0x7ffULL << 52 : 0xffULL << 23);
  Encoding bits = 0;
  __builtin_memcpy(&bits, &x, sizeof bits);
  const Encoding size = bits << 1 >> 1;
  const bool is_other_answer = (size == 0 && result == -largest) || (size > infinity && result == largest);
  return carried<Real>(is_other_answer ? -largest - 1 : result);
}

// C fixes the sign of remquo's quotient and its lowest three bits. The rest may not fit in an f32, and are
// dropped. A multiple of 8 travels as 8, so that it keeps its sign.
template <class Real>
ULPGATE_DEVICE Real carried_quotient(int quotient) {
  if (quotient % 8 != 0 || quotient == 0) return carried<Real>(quotient % 8);
  return quotient < 0 ? -8 : 8;
}

}  // namespace ulpgate::kernels
