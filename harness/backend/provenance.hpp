// What a report records of where a backend's arithmetic comes from, beside what its modules say themselves.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "harness/backend/loader.hpp"
#include "harness/backend/platform.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// Fills in `functions`, `files` and `environment`.
void record_provenance(const Loader& loader, const Platform& platform,
                       reports::BackendDescription& description);

// It changes when the file does, or when LD_LIBRARY_PATH would lead to another of its name.
std::string fingerprint_of_library(const std::string& file);

// Follows the libraries that kernels open while they run.
class LaterLibraries {
 public:
  LaterLibraries(const Loader& loader, const Platform& platform);

  // Whether nothing has been loaded since the last update. Unlike that, this is safe while kernels run.
  bool is_up_to_date() const;
  void update();
  // By their files. What cannot be vouched for has one that no file will match.
  const std::map<std::string, std::string>& fingerprints() const { return fingerprints_; }

 private:
  const Loader& loader_;
  bool runs_in_process_;
  std::int64_t start_;  // in nanoseconds, as a file's times are
  std::set<SharedObject> known_;
  std::uint64_t loads_unaccounted_;
  std::uint64_t loads_at_update_ = 0;
  std::map<std::string, std::string> fingerprints_;
};

}  // namespace ulpgate::harness
