#include "cli/fingerprint.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "text/matching.hpp"

namespace ulpgate::cli {

void Fingerprint::add_file(const std::string& path) {
  // A vendor's library may have a gigabyte. Its size and its tables, which come first, tell its builds apart.
  constexpr std::streamoff most_read = 64 << 20;
  std::ifstream file(path, std::ios::binary);
  for (std::string chunk(1 << 16, '\0'); file && file.tellg() < most_read;) {
    file.read(chunk.data(), std::ssize(chunk));
    add(std::string_view(chunk).substr(0, file.gcount()));
  }
  if (!file && !file.eof()) throw BadInput(fmt::format("cannot read '{}'", path));
  add(std::to_string(std::filesystem::file_size(path)));
}

std::string Fingerprint::text() const { return fmt::format("{:016x}", hash_); }

}  // namespace ulpgate::cli
