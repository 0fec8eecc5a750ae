#include "gate/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "harness/worker/interrupts.hpp"
#include "reports/json.hpp"
#include "reports/output_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::gate {
namespace {

// Beside the file itself, which a link or /dev/fd/3 may stand for, and within the longest name there can be.
std::filesystem::path journal_of(const std::string& report_path) {
  const std::string ending = ".partial";
  std::filesystem::path path = std::filesystem::weakly_canonical(report_path);
  return path.replace_filename(path.filename().string().substr(0, NAME_MAX - ending.size()) + ending);
}

struct stat status_of(int file) {
  struct stat status{};
  fstat(file, &status);
  return status;
}

// Returns the descriptor, which holds the lock, or -1.
int open_when_free(const std::filesystem::path& path, int flags, const std::string& report_path,
                   RunObserver& observer) {
  while (true) {
    const int file = open(path.c_str(), flags | O_RDWR | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) return file;
    // A file system that has no locks makes nobody wait.
    harness::wait_for_lock(file, [&] { observer.notice("waiting for the run that writes " + report_path); });
    // The run before may have removed or replaced the file while this one waited.
    struct stat named{};
    if (stat(path.c_str(), &named) == 0 && named.st_ino == status_of(file).st_ino) return file;
    close(file);
  }
}

bool append(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0) return false;
    text.remove_prefix(written);
  }
  return true;
}

// A line with this key is no case. It replaces the heading's backend, which has opened more libraries.
constexpr const char* backend_key = "backend";

std::string line_for(const reports::CaseResult& result) {
  return reports::json_text(reports::to_json(result), -1);
}

}  // namespace

Journal::Journal(const std::string& report_path, RunObserver& observer) : path_(journal_of(report_path)) {
  file_ = open_when_free(path_, O_CREAT, report_path, observer);
  if (file_ < 0) refuse();
}

Journal::~Journal() {
  if (status_of(file_).st_size == 0) unlink(path_.c_str());
  close(file_);
}

std::optional<reports::Report> Journal::read() const {
  std::optional<reports::Report> report;
  std::ifstream lines(path_);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    // A kill or a full disk cuts a line short. What follows is run again.
    const Json json = Json::parse(line, nullptr, false);
    if (json.is_discarded()) break;
    try {
      if (report && json.contains(backend_key)) {
        report->backend = reports::backend_from_json(json[backend_key]);
      } else if (report) {
        report->cases.push_back(reports::case_from_json(json));
      } else {
        report = reports::heading_from_json(json);
      }
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("cannot resume {}: line {}: {}; run without --resume to start afresh",
                                 path_.string(), number, error.what()));
    }
  }
  return report;
}

// The old journal stays until the new one is whole and on the disk, so a kill at any moment leaves one of
// them.
void Journal::begin(const reports::Report& report) {
  std::string lines = reports::json_text(reports::heading_to_json(report), -1);
  for (const reports::CaseResult& each : report.cases) lines += line_for(each);
  const std::filesystem::path draft = reports::draft_beside(path_);
  const int file = open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) refuse();
  // A run that waits for the old file must find the new one locked.
  flock(file, LOCK_EX | LOCK_NB);
  if (!append(file, lines) || (!report.cases.empty() && fdatasync(file) != 0) ||
      std::rename(draft.c_str(), path_.c_str()) != 0) {
    const int error = errno;
    close(file);
    unlink(draft.c_str());
    errno = error;
    refuse();
  }
  close(std::exchange(file_, file));
  opened_later_ = report.backend.opened_later;
}

void Journal::add(const reports::CaseResult& result, const reports::BackendDescription& backend) {
  std::string lines;
  // The libraries come first, so that no case is ever here without those that it used.
  if (std::exchange(opened_later_, backend.opened_later) != backend.opened_later)
    lines = reports::json_text(Json{{backend_key, reports::to_json(backend)}}, -1);
  if (!append(file_, lines + line_for(result))) refuse();
  // The machine itself may go down, but a quick case is not worth the wait for the disk.
  if (result.seconds > 1 && fdatasync(file_) != 0) refuse();
}

void Journal::discard() const {
  if (ftruncate(file_, 0) != 0) refuse();
}

void Journal::refuse() const {
  throw BadInput(
      fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
}

void Journal::wait_for(const std::string& report_path, std::filesystem::file_time_type start,
                       RunObserver& observer) {
  const auto latest_start = start + std::chrono::seconds(30);
  std::error_code missing;
  while (!std::filesystem::exists(journal_of(report_path), missing) &&
         std::filesystem::last_write_time(report_path, missing) < start &&
         std::filesystem::file_time_type::clock::now() < latest_start) {
    harness::pause_unless_interrupted();
  }
  if (const int file = open_when_free(journal_of(report_path), 0, report_path, observer); file >= 0)
    close(file);
}

}  // namespace ulpgate::gate
