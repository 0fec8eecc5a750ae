// What the harness and the screen module say to each other. The module has these kernels, where SHAPE is the
// argument type once for each argument, as in "f32" or "f16,f16":
//
//   prepare/SHAPE           outputs: the arguments, the results (guards lie outside the view), a Tally
//   judge/FUNCTION/SHAPE    input: the results; outputs: the Tally, the list of Deferred
//   enclose/FUNCTION/SHAPE  input: indices (u32); output: the two ends for each (f64)
//
// The first two take a Job as the attribute `job_attribute`.
#pragma once

#include <array>
#include <cstdint>

#include "screens/counts.hpp"

namespace ulpgate::screen {

// Renamed whenever a structure here changes, so that a screen from another release is refused.
constexpr const char* job_attribute = "job.1";

// A cell is the inputs that share their top nine bits: for f32, a sign and an exponent.
constexpr int cell_bits = 23;

// Consecutive inputs of one cell, under one rule.
struct Job {
  Task task;
  std::uint32_t first = 0;
};

// The inputs that a cell puts forward for the reference to certify.
enum Record : std::uint8_t { largest_ulp, most_steps, largest_abs, largest_rel, worst_failure, worst_known };
constexpr int record_kinds = 6;

// A figure in the high 40 bits and an input's place in its cell below, such that the greatest key names the
// greatest figure at its first input. Zero is no record.
using Key = std::int64_t;
constexpr Key place_mask = (Key{1} << (cell_bits + 1)) - 1;

constexpr Key place_of(std::uint32_t index) { return (index & (place_mask >> 1)) ^ place_mask; }
constexpr Key steps_key(std::uint32_t steps, std::uint32_t index) {
  return (Key{steps} << (cell_bits + 1)) | place_of(index);
}
ULPGATE_PORTABLE Key size_key(double size, std::uint32_t index) {
  return (bit_cast<Key>(size) & ~place_mask) | place_of(index);
}

constexpr std::uint32_t steps_in(Key key) { return static_cast<std::uint32_t>(key >> (cell_bits + 1)); }
// Rounded up.
ULPGATE_PORTABLE double size_in(Key key) { return bit_cast<double>(key | place_mask); }
constexpr std::uint32_t index_in(Key key, std::uint32_t any_index_of_cell) {
  return static_cast<std::uint32_t>((any_index_of_cell & ~(place_mask >> 1)) | (~key & (place_mask >> 1)));
}

// `counts.undecided` is the length of the list of Deferred, had there been room for all.
struct Tally {
  Counts counts;
  std::uint64_t digest = 0;
  std::uint64_t broken_guards = 0;
  std::array<std::uint64_t, record_kinds> keys{};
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
