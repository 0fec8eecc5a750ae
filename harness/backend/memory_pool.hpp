// Device memory that can be lent to code which may keep it for as long as it likes.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "harness/backend/backend.hpp"

namespace ulpgate::harness {

// A GPU stalls to allocate or free, so memory that comes back is used again. What comes back after the pool
// has gone is freed. Any thread may take memory, or drop it.
class MemoryPool {
 public:
  std::shared_ptr<std::byte> take(const Backend& backend, std::size_t bytes) {
    std::unique_lock lock(idle_->guard);
    auto found = idle_->by_size.extract(bytes);
    lock.unlock();
    Buffer buffer = found ? std::move(found.mapped()) : backend.allocate(bytes);
    const auto release = buffer.get_deleter();
    return {buffer.release(), [pool = std::weak_ptr(idle_), bytes, release](std::byte* data) {
              Buffer returned(data, release);
              if (const std::shared_ptr<Idle> idle = pool.lock()) {
                const std::scoped_lock returning(idle->guard);
                idle->by_size.emplace(bytes, std::move(returned));
              }
            }};
  }

 private:
  struct Idle {
    std::mutex guard;
    std::multimap<std::size_t, Buffer> by_size;
  };
  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace ulpgate::harness
