// All that moves data between lanes.
#include "emulator/instructions/shuffles.hpp"

#include "emulator/fault.hpp"
#include "emulator/instructions/operands.hpp"
#include "emulator/instructions/table.hpp"
#include "emulator/operand_syntax.hpp"

namespace ulpgate::emulator {
namespace {

// -1 if there is none.
int lane_read_by(std::string_view pattern, int n, int lane) {
  const int row = lane & ~15;
  const int in_row = lane & 15;
  if (pattern == "row_shl") return in_row + n < 16 ? lane + n : -1;
  if (pattern == "row_shr") return in_row >= n ? lane - n : -1;
  if (pattern == "row_ror") return row + ((in_row - n) & 15);
  if (pattern == "wave_shl") return lane < 63 ? lane + 1 : -1;
  if (pattern == "wave_shr") return lane - 1;
  if (pattern == "wave_rol") return (lane + 1) & 63;
  if (pattern == "wave_ror") return (lane - 1) & 63;
  if (pattern == "row_mirror") return lane ^ 15;
  if (pattern == "row_half_mirror") return lane ^ 7;
  if (pattern == "row_newbcast") return row + n;
  // row_bcast hands each row's last lane to the next row, or lane 31 to the upper half.
  return n == 15 ? row - 1 : lane >= 32 ? 31 : -1;
}

bool is_active(u64 exec, int lane) { return lane >= 0 && (exec >> lane & 1) != 0; }

// Each lane gets the value of the lane that `source_of` names, or 0 if that is inactive.
template <class SourceOf>
void gather(Wave& wave, const Operand& destination, const Operand& data, const SourceOf& source_of) {
  Lanes<u32> values;
  for (int lane = 0; lane < lane_count; ++lane) {
    const int source = source_of(lane);
    values[lane] = is_active(wave.exec(), source) ? wave.vectors[data.index][source] : 0;
  }
  write_register(wave, destination.index, values.data());
}

// The permutes name a lane by the address of a word.
int addressed_lane(const Wave& wave, const Instruction& instruction, int lane) {
  return static_cast<int>((wave.vectors[instruction.operands[1].index][lane] + instruction.immediate) / 4 %
                          lane_count);
}

void permute_backward(Wave& wave, const Instruction& instruction) {
  gather(wave, instruction.operands[0], instruction.operands[2],
         [&](int lane) { return addressed_lane(wave, instruction, lane); });
}

void permute_forward(Wave& wave, const Instruction& instruction) {
  Lanes<u32> values{};
  for_each_lane_in(wave.exec(), [&](int lane) {
    values[addressed_lane(wave, instruction, lane)] = wave.vectors[instruction.operands[2].index][lane];
  });
  write_register(wave, instruction.operands[0].index, values.data());
}

// The pattern is a choice within each four lanes, or three masks for the low five bits of a lane's number.
void swizzle(Wave& wave, const Instruction& instruction) {
  const int pattern = instruction.immediate;
  if (pattern >= 0xc000) throw lack_of("the rotating and the FFT modes of ds_swizzle_b32");
  gather(wave, instruction.operands[0], instruction.operands[1], [&](int lane) {
    if (pattern >= 0x8000) return (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  });
}

// Adds to the second source how many bits of the first, as half of a mask, belong to lower lanes.
template <int first_lane>
void count_lower_lanes(Wave& wave, const Instruction& instruction) {
  const Source<u32> mask(wave, instruction.operands[1]);
  const Source<u32> addend(wave, instruction.operands[2]);
  Lanes<u32> counts;
  for (int lane = 0; lane < lane_count; ++lane)
    counts[lane] = std::popcount(mask[lane] & ((u64{1} << lane) - 1) >> first_lane) + addend[lane];
  write_lanes(wave, instruction, instruction.operands[0], counts);
}

u32 named_lane(const Wave& wave, const Instruction& instruction) {
  return read_scalar<u32>(wave, instruction.operands[2]) % lane_count;
}

void read_lane(Wave& wave, const Instruction& instruction) {
  write_scalar(wave, instruction.operands[0],
               wave.vectors[instruction.operands[1].index][named_lane(wave, instruction)]);
}

void read_first_lane(Wave& wave, const Instruction& instruction) {
  const int lane = std::countr_zero(wave.exec()) % lane_count;
  write_scalar(wave, instruction.operands[0], Source<u32>(wave, instruction.operands[1])[lane]);
}

void write_lane(Wave& wave, const Instruction& instruction) {
  wave.vectors[instruction.operands[0].index][named_lane(wave, instruction)] =
      read_scalar<u32>(wave, instruction.operands[1]);
}

}  // namespace

std::array<i8, 64> lanes_read_by(std::string_view pattern, std::string_view argument) {
  std::array<i8, 64> sources{};
  if (pattern == "quad_perm") {
    const std::vector<int> picks = parse_list(argument);
    for (int lane = 0; lane < lane_count; ++lane)
      sources[lane] = static_cast<i8>((lane & ~3) + picks.at(lane & 3));
    return sources;
  }
  const auto n = static_cast<int>(argument.empty() ? 0 : parse_integer(argument));
  for (int lane = 0; lane < lane_count; ++lane)
    sources[lane] = static_cast<i8>(lane_read_by(pattern, n, lane));
  return sources;
}

u64 lanes_written(i64 row_mask, i64 bank_mask) {
  u64 written = 0;
  for (int lane = 0; lane < lane_count; ++lane)
    written |= static_cast<u64>(row_mask >> lane / 16 & bank_mask >> lane / 4 % 4 & 1) << lane;
  return written;
}

void run_shuffled(Wave& wave, const Instruction& instruction) {
  const LaneShuffle& shuffle = instruction.shuffle;
  const u64 exec = wave.exec();
  u64 written = exec & shuffle.written;
  for (int lane = 0; lane < lane_count; ++lane) {
    const bool has_source = is_active(exec, shuffle.sources[lane]);
    if (!has_source && !shuffle.reads_zero_for_none) written &= ~(u64{1} << lane);
    // Two registers, in case the source has 64 bits.
    for (const int k : {0, 1})
      wave.vectors[spare_register + k][lane] =
          has_source ? wave.vectors[shuffle.source_register + k][shuffle.sources[lane]] : 0;
  }
  wave.set_pair(exec_register, written);
  instruction.run_after_shuffle(wave, instruction);
  wave.set_pair(exec_register, exec);
}

void add_shuffles(Opcodes& table) {
  table["v_readlane_b32"] = {read_lane, 3};
  table["v_readfirstlane_b32"] = {read_first_lane, 2};
  table["v_writelane_b32"] = {write_lane, 3};
  table["v_mbcnt_lo_u32_b32"] = {count_lower_lanes<0>, 3};
  table["v_mbcnt_hi_u32_b32"] = {count_lower_lanes<32>, 3};
  table["ds_bpermute_b32"] = {permute_backward, 3, has_offset};
  table["ds_permute_b32"] = {permute_forward, 3, has_offset};
  table["ds_swizzle_b32"] = {swizzle, 2, has_offset};
}

}  // namespace ulpgate::emulator
