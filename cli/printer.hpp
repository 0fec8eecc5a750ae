// Prints what the gate tells of a run.
#pragma once

#include "cli/commands.hpp"

namespace ulpgate::cli {

// Results go to standard output. Notices and progress go to standard error: the progress as a bar on a
// terminal, and elsewhere as a line for each slow case.
class RunPrinter : public gate::RunObserver {
 public:
  explicit RunPrinter(const Options& options) : options_(options) {}

  void notice(const std::string& text) override;
  void run_begins(const reports::Report& report, const gate::RunNotes& notes) override;
  void case_begins(const std::string& id, std::size_t done, std::size_t total) override;
  void case_ends(const reports::CaseResult& result) override;
  void interrupted() override;
  void run_ends(const reports::Report& report) override;

 private:
  const Options& options_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

}  // namespace ulpgate::cli
