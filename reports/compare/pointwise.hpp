// Compares two results of any case but a tensor's, range by range.
#pragma once

#include <vector>

#include "reports/compare/conditions.hpp"
#include "reports/compare/findings.hpp"

namespace ulpgate::reports {

struct PointwiseFindings {
  Findings findings;
  std::vector<ChangedRange> ranges;
};

// For results whose digests differ. `no_mismatch_moved` if that is known from elsewhere.
PointwiseFindings compare_pointwise(const Case& before, const Case& after, const Conditions& conditions,
                                    bool no_mismatch_moved);

// A packet case tries its special values again in every lane. No digest or cell holds those outputs, and only
// the case's figures show what was found.
Findings compare_lanes(const Case& before, const Case& after, const Conditions& conditions);
bool outgrows_its_cells(const Case& result);

// For a result that has the old one's inputs and some more. It is worse if a count rose by more than those.
Findings compare_with_added_inputs(const Case& before, const Case& after, double slack);

// For two samples that are not known to share any input. It finds only what chance cannot explain.
Findings compare_unrelated_samples(const Case& before, const Case& after, double slack);

}  // namespace ulpgate::reports
