// The search's screen, in which a short polynomial stands for the truth on a window of nearby inputs.
//
// A sweep's screen computes the truth in f64, which is not enough to measure the error of an f64 kernel. But
// over a short enough interval a smooth function is a polynomial to within a small fraction of an ulp. The
// harness fits that polynomial to the reference (harness/search/fit.cpp), and the device then finds the input
// of the window whose output lies farthest from it. This only chooses an input, and gives no verdict: the
// reference judges that one output. So a bad polynomial can make a search miss an error, but cannot make it
// report one.
#pragma once

#include <array>
#include <cstdint>

#include "numbers/signature.hpp"

namespace ulpgate::screen {

// `count` inputs, a power of two, which differ only in one argument. That argument's encoding rises by
// `stride` from one to the next, and stays within one binade, so the values are evenly spaced too.
//
// Sizes are in ulps of the result at the middle input. In those units an f64 result is about 2^52, and a
// double of that size has no bits left for a fraction of an ulp. So the truth is kept in two parts: `head`,
// which is the truth at the middle cut to a double, and the polynomial, which is much smaller. `error_at`
// subtracts `head` from the output first. That is exact for any output that is nearly right, and leaves a
// number small enough to hold the fraction.
struct Window {
  Point first{};
  std::int32_t argument = 0;
  std::uint32_t count = 0;
  Bits stride = 0;

  std::array<double, 2> to_ulps{};  // two factors, since the subnormals' would overflow
  double head = 0;  // the truth is this plus the polynomial in (index - count / 2) * per_index
  std::array<double, 5> coefficients{};
  double per_index = 0;
  // The result may cross a power of two within the window, and the ulp then halves or doubles. That has
  // happened where the polynomial is under the first edge, or at least the second, and an error there is
  // multiplied by that edge's factor.
  std::array<double, 2> edges{};
  std::array<double, 2> factors{};

  constexpr Bits moving_at(std::uint32_t index) const { return first[argument] + index * stride; }

  ULPGATE_PORTABLE double polynomial(double u) const {
    const auto& c = coefficients;
    return c[0] + u * (c[1] + u * (c[2] + u * (c[3] + u * c[4])));
  }

  ULPGATE_PORTABLE double error_where(double u, double got) const {
    const double rest = polynomial(u);
    const double factor = rest < edges[0] ? factors[0] : rest < edges[1] ? 1 : factors[1];
    return magnitude(got * to_ulps[0] * to_ulps[1] - head - rest) * factor;
  }

  ULPGATE_PORTABLE double error_at(std::uint32_t index, double got) const {
    return error_where(static_cast<std::int32_t>(index - count / 2) * per_index, got);
  }
};

constexpr std::uint32_t parts_of_a_window = 16;

// For a key such as Slice::worst.
ULPGATE_PORTABLE double error_in(std::uint64_t key) { return bit_cast<double>(key >> 32 << 32); }

// The piece of a window that one call covers, from the index `offset` on, and what the scan found there. The
// kernels window/prepare and window/scan/TYPE get an array of these, and arrays that hold the same number of
// inputs for each.
//
// `worst` has the high 32 bits of the largest error above the index of its input, so that one atomic maximum
// keeps both. A NaN's encoding is greater than any number's, so an output that is NaN is always the worst.
// `worst_of_parts` has the same for each of the parts into which the scan deals out the inputs.
// `compared` counts the outputs that were read, which lets the harness tell a scan that did nothing from one
// that found no error.
struct Slice {
  Window window;
  std::uint64_t offset = 0;
  std::uint64_t compared = 0;
  std::uint64_t worst = 0;
  std::array<std::uint64_t, parts_of_a_window> worst_of_parts{};
  Bits output = 0;  // the kernel's, at the worst input

  constexpr std::uint32_t worst_index() const { return static_cast<std::uint32_t>(worst); }
  ULPGATE_PORTABLE double worst_error() const { return error_in(worst); }
};

}  // namespace ulpgate::screen
