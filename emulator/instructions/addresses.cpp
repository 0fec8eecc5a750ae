#include "emulator/instructions/addresses.hpp"

#include <fmt/format.h>

#include "emulator/fault.hpp"
#include "emulator/instructions/operands.hpp"

namespace ulpgate::emulator {
namespace {

// Null unless one block holds all the bytes.
const Block* block_holding(const Wave& wave, u64 address, u64 size) {
  if (wave.arguments->holds(address, size)) return wave.arguments;
  const Block* block = block_at(*wave.blocks, address);
  return block != nullptr && block->holds(address, size) ? block : nullptr;
}

// The message leaves out the address, which differs from run to run.
const Block& required_block(const Wave& wave, u64 address, u64 size) {
  if (const Block* block = block_holding(wave, address, size)) return *block;
  if (address >> 32 == host_services_address >> 32) throw lack_of("printf, assert and malloc in kernels");
  throw Fault(fmt::format("a stray address: {} bytes lie outside all of the device's memory", size));
}

std::byte* locate_within(std::span<std::byte> memory, u32 offset, u32 size, const char* kind) {
  if (u64{offset} + size <= memory.size()) return &memory[offset];
  throw Fault(fmt::format("a stray address: {} bytes at {} lie outside the {} bytes of {} memory", size,
                          offset, memory.size(), kind));
}

std::byte* locate_private(const Wave& wave, int lane, u32 offset, u32 size) {
  const std::size_t each = wave.private_memory.size() / lane_count;
  return locate_within(wave.private_memory.subspan(lane * each, each), offset, size, "private");
}

// What the scalar operands add to each lane's address.
u64 common_address(const Wave& wave, const Instruction& instruction) {
  const Operand& base = instruction.operands[base_address];
  switch (instruction.space) {
    case Space::global:
      return read_scalar<u64>(wave, base);
    case Space::scratch:
      return read_scalar<u32>(wave, base);
    case Space::buffer:
      if (wave.scalars[base.index + 3] != private_buffer_format)
        throw lack_of("buffers other than private memory");
      // These count the bytes of all lanes together.
      return (wave.scalars[base.index] + read_scalar<u32>(wave, instruction.operands[buffer_offset])) /
             lane_count;
    default:
      return 0;
  }
}

void compute_addresses(const Wave& wave, const Instruction& instruction, i64 offset, Lanes<u64>& addresses) {
  const Operand& operand = instruction.operands[lane_address];
  const u64 common = common_address(wave, instruction) + offset;
  if (operand.count == 2) {
    read_lanes(wave, operand, addresses);
    for (u64& address : addresses) address += common;
  } else {
    const Source<u32> own(wave, operand);
    for (int lane = 0; lane < lane_count; ++lane) addresses[lane] = own[lane] + common;
  }
}

}  // namespace

std::byte* locate_global(const Wave& wave, u64 address, u64 size) {
  required_block(wave, address, size);
  return reinterpret_cast<std::byte*>(address);
}

std::byte* locate_run(Wave& wave, const Instruction& instruction, u32 size) {
  if (wave.exec() != all_lanes || instruction.space > Space::flat) return nullptr;
  const Operand& operand = instruction.operands[lane_address];
  const Lanes<u32>& low = wave.vectors[operand.index];
  const Lanes<u32>& high = wave.vectors[operand.index + operand.count - 1];
  const u32 high_bits = operand.count == 2 ? ~0U : 0;
  u32 differences = 0;
  for (u32 lane = 0; lane < lane_count; ++lane)
    differences |= (low[lane] ^ (low[0] + lane * size)) | ((high[lane] ^ high[0]) & high_bits);
  if (differences != 0 || low[lane_count - 1] < low[0]) return nullptr;
  const u64 first =
      (u64{high[0] & high_bits} << 32 | low[0]) + common_address(wave, instruction) + instruction.offset;
  return block_holding(wave, first, u64{size} * lane_count) == nullptr ? nullptr
                                                                       : reinterpret_cast<std::byte*>(first);
}

void locate(Wave& wave, const Instruction& instruction, i64 offset, u32 size, Places& places) {
  Lanes<u64> addresses;
  compute_addresses(wave, instruction, offset, addresses);
  const Space space = instruction.space;
  const Block* block = wave.arguments;
  for_each_lane_in(wave.exec(), [&](int lane) {
    const u64 address = addresses[lane];
    const u64 aperture = space == Space::flat ? address >> 32 << 32 : 0;
    if (space == Space::shared || aperture == shared_aperture) {
      places[lane] = locate_within(wave.shared_memory, static_cast<u32>(address), size, "shared");
    } else if (space == Space::scratch || space == Space::buffer || aperture == private_aperture) {
      places[lane] = locate_private(wave, lane, static_cast<u32>(address), size);
    } else {
      if (!block->holds(address, size)) block = &required_block(wave, address, size);
      places[lane] = reinterpret_cast<std::byte*>(address);
    }
  });
}

}  // namespace ulpgate::emulator
