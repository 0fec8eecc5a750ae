// An array in the device's memory, with poison on both sides.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "screens/pattern.hpp"

namespace ulpgate::harness::tensor {

class Guarded {
 public:
  // A guard has 1 KiB more than `guard_length` elements, or a little over. Throws Refusal.
  Guarded(const Backend& backend, std::size_t element_size, std::int64_t length, Bits poison,
          std::int64_t guard_length = 0);

  std::int64_t length() const { return length_; }
  std::byte* at(std::int64_t index) const { return memory_.get() + guard_size_ + index * element_size_; }

  void fill(const screen::Pattern& pattern) const;
  // The guards too.
  void poison() const;
  screen::PatternTally compare(const screen::Pattern& pattern) const;
  std::uint64_t broken_guards() const;
  // The same, and also fetches the elements into `elements`, all in one copy.
  std::uint64_t download_with_guards(std::vector<std::byte>& elements) const;

 private:
  template <class Work>
  void for_each_stretch(std::int64_t begin, std::int64_t end, const Work& work) const;
  std::uint64_t broken_in(const std::byte* guard) const;
  void fill(std::int64_t begin, std::int64_t end, const screen::Pattern& pattern) const;

  const Backend& backend_;
  std::int64_t element_size_;
  std::int64_t length_;
  Bits poison_;
  std::int64_t guard_size_;
  Buffer memory_;
};

// The result of a case that did not get its memory. It is unsupported if the device is too small for it, and
// an error if the memory is busy or the backend does not say how much there is.
reports::CaseResult short_of_memory(const Backend& backend, const std::string& id, std::int64_t bytes_needed);
// And of one that quick effort leaves out.
reports::CaseResult for_full_effort(const std::string& id);
// And of one that the emulator leaves out at either effort.
reports::CaseResult too_large_to_emulate(const std::string& id);

}  // namespace ulpgate::harness::tensor
