#include "reports/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

namespace fs = std::filesystem;

// Returns errno, or 0. A draft is made anew, and is on the disk when this returns.
int write_file(const fs::path& path, const std::string& text, bool is_draft) {
  std::FILE* file = std::fopen(path.c_str(), is_draft ? "wx" : "a");
  if (file == nullptr) return errno;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (!is_draft || fsync(fileno(file)) == 0);
  const int error = written ? 0 : errno;
  return std::fclose(file) != 0 && written ? errno : error;
}

}  // namespace

fs::path draft_beside(const fs::path& file) {
  return file.parent_path() / fmt::format(".ulpgate-{}-{:x}.tmp", getpid(), std::random_device()());
}

OutputFile::OutputFile(const fs::path& path) : name_(path), target_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error && status.type() != fs::file_type::not_found) refuse(error.value());
  if (fs::is_directory(status) || !path.has_filename()) refuse(EISDIR);
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) refuse(errno);
  if (fs::is_other(status)) return;

  if (fs::exists(status)) target_ = fs::canonical(path);
  draft_ = draft_beside(target_);
  const int failure = write_file(draft_, "\n", true);
  fs::remove(draft_, error);
  if (failure != 0) refuse(failure);
}

void OutputFile::replace_with(const std::string& text) const {
  const bool in_place = draft_.empty();
  int failure = write_file(in_place ? target_ : draft_, text, !in_place);
  if (!in_place) {
    std::error_code ignored;
    if (const fs::file_status old = fs::status(target_, ignored); fs::exists(old)) {
      fs::permissions(draft_, old.permissions(), ignored);
    }
    if (failure == 0 && std::rename(draft_.c_str(), target_.c_str()) != 0) failure = errno;
    fs::remove(draft_, ignored);
  }
  if (failure != 0) refuse(failure);
}

void OutputFile::refuse(int error) const {
  throw BadInput(
      fmt::format("cannot write '{}': {}", name_.string(), std::generic_category().message(error)));
}

}  // namespace ulpgate::reports
