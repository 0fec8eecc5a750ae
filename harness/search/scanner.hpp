// Runs a kernel over windows on the device, and brings back each one's worst input.
#pragma once

#include <tbb/concurrent_queue.h>

#include <cstdint>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"
#include "screens/window.hpp"

namespace ulpgate::harness {

class Scanner {
 public:
  // The most windows that one call takes. More would leave too few calls to share out among the cores.
  static constexpr std::size_t most_windows = 32;

  // Whether the backend's screen has windows for these types.
  static bool serves(const Backend& backend, const Signature& signature);

  Scanner(const Backend& backend, const Kernel& kernel, const Signature& signature, std::uint32_t longest);

  // How many windows of this length fill a call.
  std::size_t windows_per_call(std::uint32_t length) const;

  // Fills in the answers of up to that many slices, each for its whole window. Any thread may call.
  void scan(std::span<screen::Slice> slices);

 private:
  void scan_piece(std::byte* memory, std::span<screen::Slice> slices, std::size_t length) const;

  const Backend& backend_;
  const Kernel& kernel_;
  Signature signature_;
  std::size_t capacity_;  // inputs in one call
  std::vector<Buffer> buffers_;
  tbb::concurrent_bounded_queue<std::byte*> idle_;
};

}  // namespace ulpgate::harness
