// Drafts limits for what a run only measured: about twice the worst error, in a few ranges.
#pragma once

#include <string>
#include <vector>

#include "reports/draft.hpp"

namespace ulpgate::reports {

// The reports are runs of one backend, with other seeds or efforts. A case of the catalogue gets observed
// limits, for this version of its library and never looser than the floor. A user's own case gets plain ones.
BudgetDraft draft_limits(const std::vector<Report>& reports);

// For a user's own case that had no limit, the flags that it would keep to, as "--max-ulp 4". Otherwise
// empty.
std::string proposed_flags(const CaseResult& result);

}  // namespace ulpgate::reports
