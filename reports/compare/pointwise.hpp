// Compares two results of any case but a tensor's, range by range.
#pragma once

#include <vector>

#include "reports/compare/conditions.hpp"
#include "reports/compare/differences.hpp"

namespace ulpgate::reports {

struct PointwiseFindings {
  Differences findings;
  std::vector<ChangedRange> ranges;
};

// For results whose digests differ. `no_mismatch_moved` if that is known from elsewhere.
PointwiseFindings compare_pointwise(const CaseResult& before, const CaseResult& after,
                                    const Conditions& conditions, bool no_mismatch_moved);

// A packet case tries its special values again in every lane. No digest or cell holds those outputs, and only
// the case's figures show what was found.
Differences compare_lanes(const CaseResult& before, const CaseResult& after, const Conditions& conditions);
bool outgrows_its_cells(const CaseResult& result);

// For a result that has the old one's inputs and some more. It is worse if a count rose by more than those.
Differences compare_with_added_inputs(const CaseResult& before, const CaseResult& after, double slack);

// For two samples that are not known to share any input. It finds only what chance cannot explain.
Differences compare_unrelated_samples(const CaseResult& before, const CaseResult& after, double slack);

}  // namespace ulpgate::reports
