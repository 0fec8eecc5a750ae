// A budget file that is drafted from a report.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

struct Draft {
  std::vector<std::string> entries;   // as JSON
  std::vector<std::string> left_out;  // "ID: why" for each case that no entry can cover

  // Confines the entry to the case and, for a case of the catalogue, to the report's platform and to this
  // version of its library.
  void add(const std::string& id, budgets::Entry entry, const Report& report);
  std::string budget_file() const;
};

}  // namespace ulpgate::reports
