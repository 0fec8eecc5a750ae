// Finds out whether flushing subnormals to zero is all that made a case worse on one of two backends.
#pragma once

#include "gate/session.hpp"
#include "reports/diff.hpp"

namespace ulpgate::gate {

// Each session's report holds only the case of `change`. Where that is worse and flushing may be the cause,
// it is run again on both sides. `diff` gives the options. May throw Interrupted.
void settle_flushing(reports::CaseChange& change, const reports::Diff& diff, Session& old_run,
                     Session& new_run, const BudgetFiles& files);

}  // namespace ulpgate::gate
