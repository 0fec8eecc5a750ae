#include "harness/backend/file_digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>

namespace ulpgate::harness {

std::optional<std::string> digest_of_file(const std::filesystem::path& path, std::uintmax_t most_read) {
  std::error_code error;
  XXH64_hash_t hash = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string chunk(1 << 16, '\0');
  for (std::uintmax_t done = 0; file && done < most_read; done += chunk.size()) {
    file.read(chunk.data(), std::ssize(chunk));
    hash = XXH3_64bits_withSeed(chunk.data(), file.gcount(), hash);
  }
  if (!file && !file.eof()) return std::nullopt;
  return fmt::format("{:016x}", hash);
}

}  // namespace ulpgate::harness
