// A short stand-in for something long that decides a run's results.
#pragma once

#include <fmt/format.h>
#include <xxhash.h>

namespace ulpgate::gate {

class Fingerprint {
 public:
  void add(std::string_view text) { hash_ = XXH3_64bits_withSeed(text.data(), text.size(), hash_); }
  std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  XXH64_hash_t hash_ = 0;
};

}  // namespace ulpgate::gate
