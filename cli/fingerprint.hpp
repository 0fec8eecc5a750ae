// A short stand-in for something long that decides a run's results.
#pragma once

#include <xxhash.h>

#include <string>
#include <string_view>

namespace ulpgate::cli {

class Fingerprint {
 public:
  void add(std::string_view text) { hash_ = XXH3_64bits_withSeed(text.data(), text.size(), hash_); }
  // Throws BadInput.
  void add_file(const std::string& path);
  std::string text() const;

 private:
  XXH64_hash_t hash_ = 0;
};

}  // namespace ulpgate::cli
