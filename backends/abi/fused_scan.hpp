// What the harness says to a fused scan: a kernel that makes a search's inputs, computes the function under
// test and compares it with a polynomial, all in registers. screens/window.hpp explains windows.
//
// A scan by three separate kernels moves 32 bytes through memory for each input, and that takes several times
// as long as the arithmetic. A module may therefore offer a fused scan beside a kernel, under the kernel's
// name with ULPGATE_FUSED_SCAN_PREFIX before it. Its one output is an array of FusedWindow, as bytes. The
// attribute `lanes` is the most that any of them has.
//
// The scan only names inputs. The harness then calls the kernel itself at those, and judges what that gives.
#pragma once

#include <array>
#include <cstdint>

namespace ulpgate::abi {

// Renamed whenever the structure changes, so that a scan from another release is never found.
#define ULPGATE_FUSED_SCAN_PREFIX "window/fused.1/"

// A window's inputs are dealt out to lanes, each of which has a stretch of its own and visits some inputs
// there. A position is a number of encodings from the window's first input.
struct FusedWindow {
  static constexpr std::uint32_t parts = 16;
  // An input's index is its lane, and under that its step, in this many bits each.
  static constexpr int step_bits = 16;

  // At position p, argument k has the encoding first[k] + p if moves[k] is 1, and otherwise first[k].
  std::array<std::uint64_t, 4> first;
  std::array<std::uint32_t, 4> moves;
  std::uint32_t lanes;
  std::uint32_t visits;           // by each lane
  std::uint32_t last_step;        // that is still in a lane's stretch
  std::uint32_t crosses_an_edge;  // 0 if `edges` and `factors` can be ignored
  std::uint64_t per_lane;
  std::uint64_t per_step;

  // With a width of 0, a lane visits its steps in turn. Otherwise it visits only those at which an error of
  // this many ulps, or up to the width more, is possible (backends/kernels/aimed_steps.hpp).
  double aim;
  double aim_width;

  // As in a Window, but that the polynomial is in the position less `middle`.
  double middle;
  std::array<double, 2> to_ulps;
  double head;
  std::array<double, 5> coefficients;
  std::array<double, 2> edges;
  std::array<double, 2> factors;

  // The answers, which start as zeros. They are as in a Slice.
  std::uint64_t compared;
  std::array<std::uint64_t, parts> worst_of_parts;

  constexpr std::uint64_t position_of(std::uint32_t lane, std::uint32_t step) const {
    return lane * per_lane + step * per_step;
  }
};

}  // namespace ulpgate::abi
