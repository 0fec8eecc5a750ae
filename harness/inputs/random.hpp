// Random numbers that depend on the seed, the case and their own place, and on nothing else.
#pragma once

#include <Random123/philox.h>
#include <xxhash.h>

#include <cstdint>
#include <string>

namespace ulpgate::harness {

enum class Purpose : std::uint8_t { exponents, lines, samples, search, pairs };

class Random {
 public:
  Random(std::uint64_t seed, const std::string& case_id, Purpose purpose)
      : key_{{seed, XXH64(case_id.data(), case_id.size(), 0)}},
        counter_{{0, 0, static_cast<std::uint64_t>(purpose), 0}} {}

  // An independent stream for one item.
  Random for_item(std::uint64_t item) const {
    Random stream = *this;
    stream.counter_[0] = 0;
    stream.counter_[1] = item + 1;
    return stream;
  }

  std::uint64_t bits() {
    ++counter_[0];
    return r123::Philox4x64()(counter_, key_)[0];
  }

  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }

  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool coin() { return (bits() & 1) != 0; }

 private:
  r123::Philox4x64::key_type key_;
  r123::Philox4x64::ctr_type counter_;
};

}  // namespace ulpgate::harness
