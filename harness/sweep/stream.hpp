// One thread's share of the device during a sweep.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/backend/memory_pool.hpp"
#include "harness/sweep/pieces.hpp"
#include "harness/sweep/screen.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::harness {

// More inputs than this that the screen defers are past the reference's work limit, and stay undecided.
constexpr std::uint64_t most_deferred = 1 << 22;

// Keeps the greater record of each kind.
void merge(screen::ScreenTally& total, const screen::ScreenTally& more);

// How many keep the device busy.
std::size_t stream_count(const Backend& backend);

ulpgate_attribute attribute_for(const screen::Job& job);

class Stream {
 public:
  Stream(const Backend& backend, std::size_t span_length);

  // Makes a span's inputs and runs the kernel. The results last until the next span.
  ulpgate_view evaluate(const Kernel& kernel, const Screen& screen, screen::Job job, std::size_t count);

  // Makes the piece's inputs, runs the kernel and has the screen judge it, a span at a time. Appends what the
  // screen deferred, unless a span had more of that than there is room for.
  screen::ScreenTally sweep(const Kernel& kernel, const Screen& screen, const Task& task, const Piece& piece,
                            std::vector<screen::Deferred>& deferred);

 private:
  screen::ScreenTally sweep_span(const Kernel& kernel, const Screen& screen, screen::Job job,
                                 std::size_t count);

  const Backend* backend_;
  std::size_t span_length_;
  std::size_t deferred_capacity_;
  Buffer memory_;
  MemoryPool pool_;
  std::shared_ptr<std::byte> arguments_;  // apart from the rest, since a kernel may keep them
  std::byte* results_;
  std::byte* tally_;
  std::byte* deferred_;
  OwnOutput own_results_;
};

}  // namespace ulpgate::harness
