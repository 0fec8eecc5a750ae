// The table of `ulpgate table`, before it is given a format: a row for each function, type and region, and a
// column for each report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/table/columns.hpp"
#include "reports/table/names.hpp"
#include "reports/table/summary.hpp"

namespace ulpgate::reports::table {

// No two rows have the same names, type and region.
struct BudgetRow {
  std::string id;
  FunctionFamily family = FunctionFamily::other;
  // More than one where the reports' platforms differ on it. Each is then qualified by its reports' letters.
  std::vector<CalledName> names;
  std::string type;
  std::string region;
  // One for each report; none where the report divides the inputs in another way, and so has other rows.
  std::vector<std::optional<RegionSummary>> summaries;
};

struct BudgetTable {
  std::vector<ReportColumn> columns;
  std::vector<BudgetRow> rows;  // by family
};

// Of the cases that match one of the globs, or of all if there are none. Throws BadInput for a glob that
// matches nothing.
BudgetTable table_of(const std::vector<Report>& reports, const std::vector<std::string>& globs);

}  // namespace ulpgate::reports::table
