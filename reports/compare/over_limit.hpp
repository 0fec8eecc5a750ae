// Compares only what is over its limit in two results on the same inputs. Known failures are over theirs.
#pragma once

#include "reports/compare/differences.hpp"
#include "reports/report.hpp"

namespace ulpgate::reports {

std::uint64_t inputs_over_limit(const Figures& figures);

// Finds `worse` where the new result breaks its limit at more inputs, at other inputs or by more, and
// `incomparable` where it may. Both results must have cells of one grid. `no_mismatch_moved` if that is known
// from elsewhere.
Differences compare_over_limit(const CaseResult& before, const CaseResult& after, double slack,
                               bool no_mismatch_moved);

// Whether the case got worse at inputs that may have no limit.
bool may_be_worse_without_limit(const CaseResult& before, const CaseResult& after, double slack);

// Whether some of its inputs have no limit, and whether all of them have none.
bool partly_lacks_limit(const CaseResult& result);
bool wholly_lacks_limit(const CaseResult& result);

}  // namespace ulpgate::reports
