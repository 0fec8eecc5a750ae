// What the harness says to a fused scan: a kernel that makes a search's inputs, computes the function under
// test and compares it with a polynomial, all in registers. screens/window.hpp explains windows.
//
// A scan by three separate kernels moves 32 bytes through memory for each input, and that takes several times
// as long as the arithmetic. A module may therefore offer a fused scan beside a kernel, under the kernel's
// name with ULPGATE_FUSED_SCAN_PREFIX before it. Its one output is an array of FusedWindow, as bytes.
//
// The scan only names inputs. The harness then calls the kernel itself at those, and judges what that gives.
#pragma once

#include <array>
#include <cstdint>

namespace ulpgate::abi {

// Renamed whenever the structure changes, so that a scan from another release is never found.
#define ULPGATE_FUSED_SCAN_PREFIX "window/fused.1/"

struct FusedWindow {
  static constexpr std::uint32_t parts = 16;

  // The encoding of argument k at input i is first[k] + i * strides[k], for i under `count`.
  std::array<std::uint64_t, 4> first;
  std::array<std::uint64_t, 4> strides;
  std::uint32_t count;
  std::uint32_t crosses_an_edge;  // 0 if `edges` and `factors` can be ignored

  // As in a Window, but that the polynomial is in i - count / 2.
  std::array<double, 2> to_ulps;
  double head;
  std::array<double, 5> coefficients;
  std::array<double, 2> edges;
  std::array<double, 2> factors;

  // The answers, which start as zeros. They are as in a Slice.
  std::uint64_t compared;
  std::array<std::uint64_t, parts> worst_of_parts;
};

}  // namespace ulpgate::abi
