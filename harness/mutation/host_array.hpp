// A copy, in the host's memory, of an array that a kernel reads or writes.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "harness/backend/backend.hpp"

namespace ulpgate::harness {

// It spans the array from its first element to its last, gaps included. A complex element counts as two.
class HostArray {
 public:
  HostArray(const Backend& backend, const ulpgate_view& view);

  std::size_t size() const { return bytes_.size() / element_size_; }
  int width() const { return static_cast<int>(8 * element_size_); }
  // None for an integer.
  std::optional<Format> format() const { return format_; }
  bool is_boolean() const { return view_.type == ULPGATE_BOOL; }

  Bits get(std::size_t i) const;
  void set(std::size_t i, Bits bits);
  void write_to(void* data) const;

 private:
  const Backend& backend_;
  ulpgate_view view_;
  std::optional<Format> format_;
  std::size_t element_size_;
  std::vector<std::byte> bytes_;
};

}  // namespace ulpgate::harness
