// Hands one call's operands to a kernel, and fetches its output.
#pragma once

#include <mutex>

#include "harness/backend/memory_pool.hpp"
#include "harness/operations/operation.hpp"

namespace ulpgate::harness::operations {

// Of the operands that have two axes or more. The output is always contiguous.
enum class Layout : std::uint8_t {
  contiguous,
  padded,      // there is a gap after each row, as in a slice of a wider array
  transposed,  // the last two axes are swapped in memory; for attention, the heads and the positions are
};
constexpr std::array<std::string_view, 3> layout_names{"contiguous", "padded", "transposed"};

// In place of an element that still holds the poison. It is a NaN that no decoding gives.
inline const double never_written = bit_cast<double>(Bits{0x7ff8'0000'dead'0001});
inline bool was_never_written(double got) { return bit_cast<Bits>(got) == bit_cast<Bits>(never_written); }

struct CallOutput {
  std::vector<double> values;
  std::uint64_t broken_guards = 0;
  Bits input_digest = 0;
};

// Any thread may use it. Its functions throw Refusal.
class DeviceCaller {
 public:
  DeviceCaller(const Backend& backend, const Kernel& kernel, const Problem& problem)
      : backend_(backend), kernel_(kernel), problem_(problem) {}

  CallOutput call(const Operands& operands, Layout layout);

  // For arrays too large for the host. On the device their first axis has `extent` places. The operands give
  // the data at `places` of those, and the output is fetched from there. The rest holds NaNs, or else zeros.
  CallOutput call_at_places(const Operands& operands, Layout layout, std::int64_t extent, const Shape& places,
                            bool among_zeros);

 private:
  OwnOutput run_kernel(std::span<const ulpgate_view> inputs, const ulpgate_view& output,
                       std::shared_ptr<void> input_memory) const;

  const Backend& backend_;
  const Kernel& kernel_;
  const Problem& problem_;
  MemoryPool pool_;
  // A kernel's scratch memory, or the array that it returns, may serve only one call at a time.
  std::mutex calling_;
};

// Both ways between values that the type holds and an array of it. Any NaN becomes the quiet one.
std::string encoded(Type type, std::span<const double> values);
void decode_into(Type type, const std::byte* elements, std::span<double> values);

}  // namespace ulpgate::harness::operations
