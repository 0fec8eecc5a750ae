#include "cli/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/notice.hpp"
#include "harness/worker/interrupts.hpp"
#include "reports/json.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

// Beside the file itself, which a link or /dev/fd/3 may stand for, and within the longest name there can be.
std::filesystem::path journal_of(const std::string& report_path) {
  const std::string ending = ".partial";
  std::filesystem::path path = std::filesystem::weakly_canonical(report_path);
  return path.replace_filename(path.filename().string().substr(0, NAME_MAX - ending.size()) + ending);
}

void pause_unless_interrupted() {
  if (harness::was_interrupted()) throw harness::Interrupted();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

// A file system that has no locks makes nobody wait.
void wait_for_lock(int file, const std::string& report_path) {
  for (bool told = false; flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; told = true) {
    if (!told) notify("ulpgate: waiting for the run that writes {}\n", one_line(report_path));
    pause_unless_interrupted();
  }
}

struct stat status_of(int file) {
  struct stat status{};
  fstat(file, &status);
  return status;
}

std::string line_for(const reports::Case& result) { return reports::json_text(reports::to_json(result), -1); }

}  // namespace

Journal::Journal(const std::string& report_path) : path_(journal_of(report_path)) {
  // The run before may have removed the file while this one waited.
  while (file_ < 0 || status_of(file_).st_nlink == 0) {
    if (file_ >= 0) close(file_);
    file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file_ < 0) refuse();
    wait_for_lock(file_, report_path);
  }
}

Journal::~Journal() {
  if (status_of(file_).st_size == 0) unlink(path_.c_str());
  close(file_);
}

std::optional<reports::Report> Journal::read() const {
  std::optional<reports::Report> report;
  std::ifstream lines(path_);
  for (std::string line; std::getline(lines, line);) {
    // A kill or a full disk cuts a line short. What follows is run again.
    const Json json = Json::parse(line, nullptr, false);
    if (json.is_discarded()) break;
    try {
      if (report) {
        report->cases.push_back(reports::case_from_json(json));
      } else {
        report = reports::heading_from_json(json);
      }
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("cannot resume {}: line {}: {}; run without --resume to start afresh",
                                 path_.string(), report ? report->cases.size() + 2 : 1, error.what()));
    }
  }
  return report;
}

void Journal::begin(const reports::Report& report) const {
  std::string lines = reports::json_text(reports::heading_to_json(report), -1);
  for (const reports::Case& each : report.cases) lines += line_for(each);
  discard();
  append(lines);
}

void Journal::add(const reports::Case& result) const {
  append(line_for(result));
  // The machine itself may go down, but a quick case is not worth the wait for the disk.
  if (result.seconds > 1 && fdatasync(file_) != 0) refuse();
}

void Journal::discard() const {
  if (ftruncate(file_, 0) != 0) refuse();
}

void Journal::append(const std::string& lines) const {
  for (std::string_view rest = lines; !rest.empty();) {
    const ssize_t written = write(file_, rest.data(), rest.size());
    if (written < 0) refuse();
    rest.remove_prefix(written);
  }
}

void Journal::refuse() const {
  throw BadInput(
      fmt::format("cannot write '{}': {}", path_.string(), std::generic_category().message(errno)));
}

void Journal::wait_for(const std::string& report_path, std::filesystem::file_time_type start) {
  const auto latest_start = start + std::chrono::seconds(30);
  std::error_code missing;
  while (!std::filesystem::exists(journal_of(report_path), missing) &&
         std::filesystem::last_write_time(report_path, missing) < start &&
         std::filesystem::file_time_type::clock::now() < latest_start) {
    pause_unless_interrupted();
  }
  const int file = open(journal_of(report_path).c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  wait_for_lock(file, report_path);
  close(file);
}

}  // namespace ulpgate::cli
