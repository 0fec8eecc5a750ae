// What --allow-ftz does to a case's budget.
#pragma once

#include <vector>

#include "budgets/budget.hpp"

namespace ulpgate::gate {

// A known failure's ceiling is no limit, so it is left alone. Flushing is excused by the limit under it.
inline void allow_flushing(std::vector<budgets::Entry>& entries) {
  for (budgets::Entry& entry : entries) entry.limit.allow_ftz |= !entry.is_known_failure();
}

}  // namespace ulpgate::gate
