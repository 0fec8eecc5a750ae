// Holds each known failure to its share of the inputs.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::gate {

// Sets `over_share` in the regions of each known failure that excused too many inputs, and says so of the
// first. Empty if none did.
std::string mark_excess_shares(std::vector<reports::RegionResult>& regions, bool exhaustive);

}  // namespace ulpgate::gate
