// DPP, the modifier with which a vector instruction reads its first source from other lanes. A row is 16
// lanes, and a bank is 4 lanes of each row.
#pragma once

#include <array>
#include <string_view>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

constexpr std::array<std::string_view, 12> shuffle_patterns{
    "quad_perm", "row_shl",  "row_shr",    "row_ror",         "wave_shl",  "wave_shr",
    "wave_rol",  "wave_ror", "row_mirror", "row_half_mirror", "row_bcast", "row_newbcast"};

// The two parts of a LaneShuffle.
std::array<i8, 64> lanes_read_by(std::string_view pattern, std::string_view argument);
u64 lanes_written(i64 row_mask, i64 bank_mask);

// Fills the spare registers, which have taken the source's place, and then runs the instruction itself.
void run_shuffled(Wave& wave, const Instruction& instruction);

}  // namespace ulpgate::emulator
