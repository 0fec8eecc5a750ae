// What the harness and the screen module say to each other. The module has these kernels, where SHAPE is the
// argument type once for each argument, as in "f32" or "f16,f16", and then any other
// type of result, as in "f32>f16":
//
//   prepare/SHAPE           outputs: the arguments, the results (guards lie outside the view), a ScreenTally
//   screen/FUNCTION/SHAPE    input: the results; outputs: the ScreenTally, the list of Deferred
//   enclose/FUNCTION/SHAPE  input: indices (u32); output: the two ends for each (f64)
//
// The first two take a Job as the attribute `job_attribute`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "screens/counts.hpp"

namespace ulpgate::screen {

// Renamed whenever a structure here changes, so that a screen from another release is refused.
constexpr const char* job_attribute = "job.4";

// A cell is the inputs that share their top nine bits: for f32, a sign and an exponent.
constexpr int cell_bits = 23;

// Consecutive inputs of one cell, under one rule.
struct Job {
  Task task;
  std::uint32_t first = 0;
  // A span begins and ends on a multiple of `granule`, so that no input leaves a library's packet path
  // because of where a budget's range ends. These many at each end belong to another job.
  std::uint32_t unjudged_before = 0;
  std::uint32_t unjudged_after = 0;
  bool results_have_guards = true;  // an array that the kernel allocated itself has none
};
constexpr std::uint32_t granule = 64;

// The inputs that a cell puts forward for the reference to certify.
enum Record : std::uint8_t { largest_ulp, most_steps, largest_abs, largest_rel, worst_failure, worst_known };
constexpr int record_kinds = 6;

// A count of steps, or a size cut to 10 bits of exponent and 22 of significand. Sizes under 2^-230 are 0.
using Figure = std::uint32_t;
constexpr int figure_bits = 22;
constexpr double least_size = 0x1p-230;

// For sizes from `least_size` to under 2^794.
ULPGATE_PORTABLE Figure figure_in_range(double size) {
  return static_cast<Figure>(bit_cast<Bits>(size) >> (52 - figure_bits)) -
         (Figure{1023 - 230} << figure_bits);
}
ULPGATE_PORTABLE Figure figure_of(double size) {
  return figure_in_range(std::clamp(size, +least_size, 0x1p793));
}
// Rounded up.
ULPGATE_PORTABLE double size_in(Figure figure) {
  return bit_cast<double>((Bits{figure} + 1 + (Bits{1023 - 230} << figure_bits)) << (52 - figure_bits));
}

// A figure, and below it an input's place in its cell, such that the greatest key names the greatest figure
// at its first input. Zero is no record.
using RecordKey = std::uint64_t;
constexpr std::uint32_t cell_mask = (1U << cell_bits) - 1;

constexpr RecordKey key_of(Figure figure, std::uint32_t index) {
  return (RecordKey{figure} << 32) | ~(index & cell_mask);
}
constexpr Figure figure_in(RecordKey key) { return static_cast<Figure>(key >> 32); }
constexpr std::uint32_t index_in(RecordKey key, std::uint32_t any_index_of_cell) {
  return (any_index_of_cell & ~cell_mask) | ~static_cast<std::uint32_t>(key);
}

// `counts.undecided` is the length of the list of Deferred, had there been room for all.
struct ScreenTally {
  Counts counts;
  std::uint64_t digest = 0;
  std::uint64_t mismatch_keys = 0;  // the sum of `mismatch_key` over the mismatches; its low 32 bits count
  std::uint64_t broken_guards = 0;
  std::array<RecordKey, record_kinds> keys{};
  std::array<Bits, record_kinds> outputs{};
};

struct Deferred {
  std::uint32_t index;
  std::uint32_t got;
};

// Beyond these every format of up to 32 bits has long overflowed or underflowed, and an enclosure says no
// more.
constexpr double huge = 0x1p200;
constexpr double tiny = 0x1p-200;

}  // namespace ulpgate::screen
