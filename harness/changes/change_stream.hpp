// One thread's share of the devices while two backends sweep the same inputs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/sweep/stream.hpp"
#include "screens/changes.hpp"

namespace ulpgate::harness {

// Of the old backend, then of the new.
template <class T>
using Both = std::array<T, 2>;

struct CellChanges {
  screen::ChangeTally tally;
  std::array<screen::DeferredChange, decided_directions> records{};  // where the tally has a key
  std::vector<screen::DeferredChange> deferred;
};

class ChangeStream {
 public:
  // Throws Refusal if the screen is from a release that could not compare.
  explicit ChangeStream(const Both<const Backend*>& backends);

  // The backend on whose device the results meet: the faster one.
  static std::size_t comparing_side(const Both<const Backend*>& backends);

  CellChanges sweep(const Both<Kernel>& kernels, const Both<Screen>& screens, const Task& task,
                    std::uint32_t first_of_cell);

 private:
  const Backend& comparer() const { return *backends_[comparer_]; }
  ulpgate_view on_comparing_device(const ulpgate_view& results, std::size_t side, std::size_t element_size);
  void measure_changes(const Both<ulpgate_view>& results, const Screen& screen, const screen::Job& job,
                       CellChanges& found);

  Both<const Backend*> backends_;
  std::size_t comparer_;
  std::size_t span_length_;
  Both<Stream> streams_;
  const Kernel* differ_;
  const Kernel* measure_changes_;
  Buffer tally_;
  Buffer indices_;
  Buffer ends_;
  Buffer deferred_;
  Buffer copied_results_;  // results that were made on another platform
  std::vector<std::byte> in_transit_;
};

}  // namespace ulpgate::harness
