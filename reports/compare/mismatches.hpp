// A count of mismatches that stayed or fell can hide one at an input that had none. These functions find such
// a mismatch, or say that the reports cannot rule one out. They find nothing where the count rose.
#pragma once

#include <string>

#include "reports/compare/conditions.hpp"
#include "reports/compare/findings.hpp"

namespace ulpgate::reports {

// In one cell whose bits changed. `place` ends the reason.
Findings find_moved_mismatches(const std::string& place, const Case& before, const Case& after,
                               std::size_t cell, const Conditions& conditions);

// In a case whose bits changed, and which has no cells.
Findings find_moved_mismatches(const Case& before, const Case& after, const Conditions& conditions);

}  // namespace ulpgate::reports
