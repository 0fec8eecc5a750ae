// What two results of a case have in common besides their inputs. A count of failures depends on the limits,
// and every count depends on which inputs were judged, so this decides which figures may be compared.
#pragma once

#include <cstdint>

#include "reports/report.hpp"

namespace ulpgate::reports {

struct Conditions {
  double slack = 0;  // in ulp
  // The new result has only some of the old one's inputs, so a count that fell says nothing.
  bool is_sample = false;

  bool same_promises = true;
  bool same_limits = true;  // the known failures too
  // A limit decides whether a wrong output is called flushed, is a `bits` mismatch, or has an error.
  bool same_fault_kinds = true;

  // Only one of the two judged the inputs that are not finite.
  bool skips_non_finite = false;
  // At most this many inputs in the finite cells were judged only by the new result: edges of a formula,
  // which can bring mismatches, and inputs that were undecided, which can bring any error.
  std::uint64_t new_edges = 0;
  std::uint64_t newly_decided = 0;

  bool judged_alike() const { return !skips_non_finite && new_edges == 0 && newly_decided == 0; }
};

// For results on the same inputs.
Conditions conditions_of(const CaseResult& before, const CaseResult& after, double slack);
// For a result on fewer inputs.
Conditions conditions_of_sample(const CaseResult& before, const CaseResult& sample, double slack);

// The inputs that were tried, but whose outputs could not be judged.
std::uint64_t unjudged_in(const CaseResult& result);

// How far `one` is above `other`, or 0.
constexpr std::uint64_t excess_of(std::uint64_t one, std::uint64_t other) {
  return one > other ? one - other : 0;
}

}  // namespace ulpgate::reports
