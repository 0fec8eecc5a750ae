// Drafts the known failures that would cover what failed in a report, and little else.
#pragma once

#include "reports/draft.hpp"

namespace ulpgate::reports {

BudgetDraft draft_known_failures(const Report& report);

}  // namespace ulpgate::reports
