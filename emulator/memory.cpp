#include "emulator/memory.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>

namespace ulpgate::emulator {

Block Block::of_size(std::size_t bytes) {
  // The compiler may widen an aligned load, which then reads a little past the last element.
  const std::size_t size = (bytes + 15) / 16 * 16;
  // The gap keeps an index that is a little too large from landing in the next block.
  constexpr std::size_t gap = 4096;
  static constexpr std::align_val_t alignment{256};
  const std::shared_ptr<std::byte> storage(static_cast<std::byte*>(operator new(size + gap, alignment)),
                                           [](std::byte* data) { operator delete(data, alignment); });
  static std::atomic<u64> turn = 0;
  std::memset(storage.get(), junk_byte(turn++), size);
  const auto begin = reinterpret_cast<u64>(storage.get());
  return {begin, begin + size, storage};
}

const Block* block_at(const Blocks& blocks, u64 address) {
  const auto found = std::ranges::upper_bound(blocks, address, {}, &Block::end);
  return found != blocks.end() && found->begin <= address ? &*found : nullptr;
}

std::byte* Memory::allocate(std::size_t bytes) {
  if (bytes > free_bytes()) throw std::bad_alloc();
  const Block block = Block::of_size(bytes);
  const std::scoped_lock lock(guard_);
  Blocks all = *blocks_;
  all.insert(std::ranges::upper_bound(all, block.begin, {}, &Block::begin), block);
  blocks_ = std::make_shared<Blocks>(std::move(all));
  return block.storage.get();
}

bool Memory::release(const void* data) {
  const std::scoped_lock lock(guard_);
  Blocks all = *blocks_;
  if (std::erase_if(all, [&](const Block& block) { return block.storage.get() == data; }) == 0) return false;
  blocks_ = std::make_shared<Blocks>(std::move(all));
  return true;
}

u64 Memory::free_bytes() const {
  u64 used = 0;
  const std::shared_ptr<const Blocks> all = blocks();
  for (const Block& block : *all) used += block.end - block.begin;
  return capacity - std::min(used, capacity);
}

std::shared_ptr<const Blocks> Memory::blocks() const {
  const std::scoped_lock lock(guard_);
  return blocks_;
}

}  // namespace ulpgate::emulator
