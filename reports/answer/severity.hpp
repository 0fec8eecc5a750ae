// What a case's change means for its limits. docs/diffs.md gives the rules.
#pragma once

#include "reports/diff.hpp"

namespace ulpgate::reports {

SeverityFinding severity_of(const CaseChange& change, const Diff& diff);

// Whether the outputs, seen side by side, have a mismatch at an input that had none.
bool has_new_mismatch(const Comparison& comparison);
// Whether the case fails by its own outputs, and not only since its run had a baseline.
bool fails_by_itself(const CaseResult& result, const Report& run);
// Whether some of its inputs have no limit but the floor.
bool is_held_to_the_floor(const CaseResult& result);

}  // namespace ulpgate::reports
