#include "harness/build/file_state.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <ctime>
#include <filesystem>

#include "harness/backend/file_digest.hpp"

namespace ulpgate::harness {
namespace {

// Some file systems keep times only to a second or two.
constexpr std::time_t coarsest_tick_seconds = 2;

std::string identity_of(const std::string& path, struct stat& status) {
  if (lstat(path.c_str(), &status) != 0) return "";
  std::string text;
  if (S_ISLNK(status.st_mode)) {
    std::error_code gone;
    text = std::filesystem::read_symlink(path, gone).string() + " ";
    if (stat(path.c_str(), &status) != 0) return text;
  }
  text += fmt::format("{:x} {:x}", status.st_mode, status.st_ino);
  // A folder's times change with every file in it, wanted or not.
  if (!S_ISREG(status.st_mode)) return text;
  return text + fmt::format(" {:x} {:x}.{:x} {:x}.{:x}", status.st_size, status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string contents_of(const std::string& path, const struct stat& status) {
  if (!S_ISDIR(status.st_mode)) return digest_of_file(path).value_or("unreadable");
  XXH64_hash_t sum = 0;  // which does not depend on the order of the names
  std::error_code unreadable;
  for (const auto& item : std::filesystem::directory_iterator(path, unreadable)) {
    const std::string name = item.path().filename();
    sum += XXH3_64bits(name.data(), name.size());
  }
  return fmt::format("{:x}", sum);
}

}  // namespace

FileState FileState::of(const std::string& path, bool is_opened) {
  struct stat status{};
  FileState state{identity_of(path, status), ""};
  const bool is_recent = status.st_ctim.tv_sec + coarsest_tick_seconds >= std::time(nullptr);
  if (is_opened && (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && is_recent)))
    state.contents = contents_of(path, status);
  return state;
}

bool FileState::still_holds_for(const std::string& path) const {
  struct stat status{};
  return identity == identity_of(path, status) && (contents.empty() || contents == contents_of(path, status));
}

}  // namespace ulpgate::harness
