// The few primitives that host and device code share. None of them calls a library under test.
#pragma once

#include <cstdint>

#ifdef __FAST_MATH__
#error "ulpgate's own arithmetic must not be built with -ffast-math; only kernels may be"
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define ULPGATE_PORTABLE __attribute__((host)) __attribute__((device)) inline
#else
#define ULPGATE_PORTABLE inline
#endif

namespace ulpgate {

// An encoded value of any type, in the low bits.
using Bits = std::uint64_t;

template <class To, class From>
ULPGATE_PORTABLE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

ULPGATE_PORTABLE double magnitude(double x) { return __builtin_fabs(x); }
ULPGATE_PORTABLE bool is_negative(double x) { return (bit_cast<Bits>(x) >> 63) != 0; }

constexpr double inf = __builtin_huge_val();
constexpr double not_a_number = __builtin_nan("");

ULPGATE_PORTABLE bool is_nan(double x) { return !(magnitude(x) <= inf); }
ULPGATE_PORTABLE bool is_finite(double x) { return magnitude(x) < inf; }

// For exponents of normal doubles only.
ULPGATE_PORTABLE double power_of_two(int exponent) {
  return bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52);
}

// x * 2^exponent for any exponent; exact unless the result overflows or is subnormal.
ULPGATE_PORTABLE double scaled(double x, int exponent) {
  constexpr int stride = 1000;
  for (int i = 0; i < 3 && (exponent > stride || exponent < -stride); ++i) {
    const int step = exponent > 0 ? stride : -stride;
    x *= power_of_two(step);
    exponent -= step;
  }
  return exponent > stride || exponent < -stride ? x : x * power_of_two(exponent);
}

}  // namespace ulpgate
