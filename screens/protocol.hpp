// What the harness and the screen module say to each other. The module has these kernels, where SHAPE is the
// argument type once for each argument, as in "f32" or "f16,f16", and then the result's type if that is
// another, as in "f32>f16":
//
//   prepare/SHAPE           outputs: the arguments, the results (guards lie outside the view), a ScreenTally
//   screen/FUNCTION/SHAPE   input: the results; outputs: the ScreenTally, the list of Deferred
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
constexpr const char* job_attribute = "job.6";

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

// A record is the worst input of a cell by one of these measures. The screen knows errors only approximately,
// so it merely names these inputs. The reference then computes their errors again, and the report gives the
// reference's.
enum Record : std::uint8_t { largest_ulp, most_steps, largest_abs, largest_rel, worst_failure, worst_known };
constexpr int record_kinds = 6;

// A Figure is an error as a 32-bit integer, so that errors can be compared cheaply and fit in a key beside an
// input.
//
// For an error in steps it is just the count. For a size (an error in ulps, or an absolute or relative one)
// it is the middle of the double's own encoding: 10 bits of exponent, counted from 2^-230, and the first 22
// bits of the fraction. Positive doubles are ordered as their encodings are, so a larger size never has a
// smaller figure. Dropping the other bits rounds a size down, by less than 2^-22 of itself. Sizes up to
// 2^-230 have the figure 0.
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
// The size just above all those that have this figure.
ULPGATE_PORTABLE double size_in(Figure figure) {
  return bit_cast<double>((Bits{figure} + 1 + (Bits{1023 - 230} << figure_bits)) << (52 - figure_bits));
}

// A RecordKey joins an error to the input at which it occurs, so that one atomic maximum keeps both. The high
// half is the figure. The low half is the complement of the input's place in its cell, so that among equal
// figures the earliest input has the greatest key. The maximum is therefore the same in whatever order the
// threads arrive. The complement also sets the nine bits above the place, so no key is 0, and 0 can mean that
// there is no record.
using RecordKey = std::uint64_t;
constexpr std::uint32_t cell_mask = (1U << cell_bits) - 1;

constexpr RecordKey key_of(Figure figure, std::uint32_t index) {
  return (RecordKey{figure} << 32) | ~(index & cell_mask);
}
constexpr Figure figure_in(RecordKey key) { return static_cast<Figure>(key >> 32); }
constexpr std::uint32_t index_in(RecordKey key, std::uint32_t any_index_of_cell) {
  return (any_index_of_cell & ~cell_mask) | ~static_cast<std::uint32_t>(key);
}

// All that the screen returns for a span, apart from the list of Deferred. `counts.undecided` is the length
// that the list would have, had there been room for all. `outputs` holds the kernel's output at the input of
// each key.
struct ScreenTally {
  Counts counts;
  std::uint64_t digest = 0;
  std::uint64_t mismatch_keys = 0;  // the sum of `mismatch_key` over the mismatches; its low 32 bits count
  std::uint64_t broken_guards = 0;
  std::array<RecordKey, record_kinds> keys{};
  std::array<Bits, record_kinds> outputs{};
};

// An output that the screen could not decide, and leaves to the reference.
struct Deferred {
  std::uint32_t index;
  std::uint32_t got;
};

// Beyond these every format of up to 32 bits has long overflowed or underflowed, and an enclosure says no
// more.
constexpr double huge = 0x1p200;
constexpr double tiny = 0x1p-200;

}  // namespace ulpgate::screen
