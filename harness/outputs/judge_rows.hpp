// Judges a stream of rows against the reference, on all cores and in bounded memory.
#pragma once

#include "budgets/budget.hpp"
#include "harness/case.hpp"
#include "harness/outputs/rows.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// Unless the case forbids it, the host's screen spares the reference most rows of a long file. Throws
// BadInput.
reports::CaseResult judge_rows(const Case& subject, const budgets::Budget& budget, Rows& rows);

}  // namespace ulpgate::harness
