// A mended mismatch may have any error within its limit, and a cell's counts do not say which input has which
// error. This finds an error that grew at an input where there was no mismatch to mend.
#pragma once

#include <string>

#include "reports/compare/conditions.hpp"
#include "reports/compare/differences.hpp"

namespace ulpgate::reports {

// In one cell whose bits changed. `place` ends the reason.
Differences find_growth_beside_mended(const std::string& place, const CaseResult& before,
                                      const CaseResult& after, std::size_t cell,
                                      const Conditions& conditions);

}  // namespace ulpgate::reports
