// Prints what the gate tells of a run.
#pragma once

#include "cli/commands.hpp"
#include "cli/progress_log.hpp"

namespace ulpgate::cli {

// Results go to standard output. Notices and progress go to standard error: the progress as a bar on a
// terminal, and elsewhere as a line from time to time.
class RunPrinter : public gate::RunObserver {
 public:
  explicit RunPrinter(const Options& options);

  // For work outside the cases, named by one word such as "compiling". A run's beginning ends it too.
  void step_begins(const std::string& activity);
  void step_ends();

  void notice(const std::string& text) override;
  void run_begins(const reports::Report& report, const gate::RunNotes& notes) override;
  void case_begins(const std::string& id, std::size_t done, std::size_t total) override;
  void case_ends(const reports::CaseResult& result) override;
  void interrupted() override;
  void run_ends(const reports::Report& report) override;

 private:
  const Options& options_;
  std::optional<ProgressLog> log_;  // none on a terminal
  bool summarises_ = false;
  bool is_last_case_ = false;
};

}  // namespace ulpgate::cli
