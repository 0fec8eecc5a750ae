// A budget file that is drafted from a report.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

inline bool is_eigens(const std::string& id) { return id.find("/eigen/") != std::string::npos; }

struct Draft {
  std::vector<std::string> entries;   // as JSON
  std::vector<std::string> left_out;  // "ID: why" for each case that no entry can cover

  // Confines the entry to the cases, which are of one library, and, for a case of the catalogue, to the
  // report's platform and to this version of its library.
  void add(const std::vector<std::string>& ids, budgets::Entry entry, const Report& report);
  std::string budget_file() const;
};

}  // namespace ulpgate::reports
