// The cases of a run in progress, a line each in a file beside its report, so that no kill loses them.
#pragma once

#include <filesystem>

#include "gate/observer.hpp"

namespace ulpgate::gate {

// Its functions throw BadInput, and those that wait throw Interrupted.
class Journal {
 public:
  // Waits for any other run that writes this report.
  Journal(const std::string& report_path, RunObserver& observer);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  const std::filesystem::path& path() const { return path_; }
  // What a killed run had finished.
  std::optional<reports::Report> read() const;
  // Replaces that with this report's heading and cases.
  void begin(const reports::Report& report);
  // `backend` is the report's, as it is after this case.
  void add(const reports::CaseResult& result, const reports::BackendDescription& backend);
  // Once the report holds all of it.
  void discard() const;

  // Returns once a run that was launched at about `start` has written that report, or has not turned up.
  static void wait_for(const std::string& report_path, std::filesystem::file_time_type start,
                       RunObserver& observer);

 private:
  [[noreturn]] void refuse() const;

  std::filesystem::path path_;
  int file_ = -1;
  std::map<std::string, std::string> opened_later_;  // as last written
};

}  // namespace ulpgate::gate
