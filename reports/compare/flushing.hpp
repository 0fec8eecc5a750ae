// Tells what flushing subnormals to zero did to a case from whatever else changed.
#pragma once

#include "reports/report.hpp"

namespace ulpgate::reports {

// Compares two results on the same inputs as if no more outputs were flushed than before. The harness counts
// an output as flushed only if it would otherwise break its limit. One that flushing left within its limit
// cannot be told from any other error that grew, and is still found worse.
Comparison compare_but_for_flushing(const CaseResult& before, const CaseResult& after, double slack);

// For results on the same inputs: whether a function of one real argument has the same bits wherever that
// argument is neither subnormal nor zero. The cells cannot tell those two apart, so it is also false if a
// listed input shows that a result at zero changed.
bool changed_only_at_subnormal_arguments(const CaseResult& before, const CaseResult& after);

}  // namespace ulpgate::reports
