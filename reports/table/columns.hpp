// The heading of each report in a table, and what a reader must know about its run.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports::table {

struct ReportColumn {
  std::string letter;  // empty if there is only one report
  std::string
      heading;         // "A: nvcc 12.2.140": the letter, the compiler, and what else tells it from the others
  std::string date;    // empty if the report has none
  std::string facts;   // "platform cuda; device NVIDIA H200; ..."
  std::string totals;  // of the cases that are shown: "3 cases: 2 pass, 1 known"
  bool complete = false;
  // Why the run did not pass: it was interrupted, nothing ran, or cases failed, be they shown or not.
  std::vector<std::string> warnings;
};

// No globs choose all cases.
bool is_shown(const CaseResult& result, const std::vector<std::string>& globs);

std::vector<ReportColumn> columns_of(const std::vector<Report>& reports,
                                     const std::vector<std::string>& globs);

}  // namespace ulpgate::reports::table
