// A budget file that is drafted from a report.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

// Of the libraries that a report may list, the one that the case is about. Empty for the platform's own.
std::string library_of(const std::string& id);

struct BudgetDraft {
  std::vector<std::string> entries;   // as JSON
  std::vector<std::string> left_out;  // "ID: why" for each case that no entry can cover

  // Confines the entry to the cases, which are of one library, and, for a case of the catalogue, to the
  // report's platform and to this version of its library.
  void add(const std::vector<std::string>& ids, budgets::Entry entry, const Report& report);
  std::string budget_file() const;
};

}  // namespace ulpgate::reports
