// The device's memory. It is the process's own, so a device pointer is an ordinary one. Every access by a
// kernel is checked against the list of blocks, so that a stray one is a fault and damages nothing.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

// What fresh memory and registers hold, by turns. In every type these make a large number, negative and then
// positive, so that a sum, a maximum or a minimum that was never cleared goes wrong.
constexpr u8 junk_byte(u64 turn) { return turn % 2 == 0 ? 0xfb : 0x7b; }

struct Block {
  u64 begin = 0;
  u64 end = 0;
  std::shared_ptr<std::byte> storage{};

  // Filled with junk, and aligned as hipMalloc's memory is. Throws std::bad_alloc.
  static Block of_size(std::size_t bytes);
  bool holds(u64 address, u64 size) const {
    return address >= begin && address < end && size <= end - address;
  }
};

// In the order of their addresses. A list never changes, and keeps its blocks alive for a running kernel.
using Blocks = std::vector<Block>;
// Null if there is none.
const Block* block_at(const Blocks& blocks, u64 address);

class Memory {
 public:
  static constexpr u64 capacity = u64{8} << 30;

  // Throws std::bad_alloc.
  std::byte* allocate(std::size_t bytes);
  // False if no block begins there.
  bool release(const void* data);
  u64 free_bytes() const;
  std::shared_ptr<const Blocks> blocks() const;

 private:
  mutable std::mutex guard_;
  std::shared_ptr<const Blocks> blocks_ = std::make_shared<Blocks>();
};

}  // namespace ulpgate::emulator
