// A count of mismatches that stayed or fell can hide one at an input that had none. These functions find such
// a mismatch, or say that the reports cannot rule one out. They find nothing where the count rose.
#pragma once

#include <string>

#include "reports/compare/conditions.hpp"
#include "reports/compare/differences.hpp"

namespace ulpgate::reports {

// In one cell whose bits changed. `place` ends the reason.
Differences find_moved_mismatches(const std::string& place, const CaseResult& before, const CaseResult& after,
                                  std::size_t cell, const Conditions& conditions);

// In a case whose bits changed, and which has no cells.
Differences find_moved_mismatches(const CaseResult& before, const CaseResult& after,
                                  const Conditions& conditions);

}  // namespace ulpgate::reports
