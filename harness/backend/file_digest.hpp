// A short stand-in for a file's contents.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>

namespace ulpgate::harness {

// Of the file's size and its first `most_read` bytes. There is none if it cannot be read.
std::optional<std::string> digest_of_file(
    const std::filesystem::path& path, std::uintmax_t most_read = std::numeric_limits<std::uintmax_t>::max());

// A vendor's library may have a gigabyte. Its size and its tables, which come first, tell its builds apart.
inline std::optional<std::string> digest_of_library(const std::filesystem::path& path) {
  return digest_of_file(path, 64 << 20);
}

}  // namespace ulpgate::harness
