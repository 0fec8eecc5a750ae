// From the addresses of a memory instruction to the bytes that they name. Each is checked, and a stray one is
// a Fault.
#pragma once

#include "emulator/wave.hpp"

namespace ulpgate::emulator {

// Each family of instructions writes its operands in an order of its own. They are all put into this one.
enum MemoryOperand : u8 {
  loaded = 0,
  lane_address = 1,
  stored = 2,
  base_address = 3,  // in scalar registers; for a buffer, its descriptor
  buffer_offset = 4,
  second_stored = 3,  // in shared memory, which has no base
};

using Places = Lanes<std::byte*>;

// The bytes of an access of `size` by each active lane, with `offset` added to its address.
void locate(Wave& wave, const Instruction& instruction, i64 offset, u32 size, Places& places);
// The first lane's bytes, if all lanes are active and each one's follow those of the last, in global memory.
// Otherwise null. That is the usual case, and needs only one check.
std::byte* locate_run(Wave& wave, const Instruction& instruction, u32 size);
std::byte* locate_global(const Wave& wave, u64 address, u64 size);

}  // namespace ulpgate::emulator
