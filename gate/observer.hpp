// The gate prints nothing. It tells an observer what happens, and returns an outcome.
#pragma once

#include "reports/diff.hpp"

namespace ulpgate::gate {

// The values are the program's exit statuses.
enum class RunOutcome : std::uint8_t { green = 0, red = 1, nothing_ran = 3 };

// What is worth knowing when a run begins, and is not in its report.
struct RunNotes {
  std::size_t chosen_cases = 0;          // of the whole run, with all its shards
  std::string gpu;                       // which of its node's GPUs a rank took
  std::vector<std::string> passed_over;  // why no GPU was taken
  std::vector<std::string> remarks;      // on the kernels or the files that are judged
  std::vector<reports::ToolchainChange> since_baseline;
};

// This one ignores everything.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // One sentence for the user.
  virtual void notice(const std::string& /*text*/) {}
  virtual void run_begins(const reports::Report& /*report*/, const RunNotes& /*notes*/) {}
  virtual void case_begins(const std::string& /*id*/, std::size_t /*done*/, std::size_t /*total*/) {}
  virtual void case_ends(const reports::CaseResult& /*result*/) {}
  virtual void interrupted() {}
  // This comes before the report's file is written, so that a full disk does not cost the results.
  virtual void run_ends(const reports::Report& /*report*/) {}
};

}  // namespace ulpgate::gate
