// Comparing and joining what reports record of libraries' files and of the environment.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/diff.hpp"

namespace ulpgate::reports {

// The variables that differ, the functions whose files do, and the libraries opened later that do. A file
// with the same contents in another place is no change.
std::vector<ToolchainChange> provenance_changes(const BackendDescription& before,
                                                const BackendDescription& after);

// Adds libraries that kernels have opened, with their fingerprints.
void add_opened_later(BackendDescription& backend, const std::map<std::string, std::string>& libraries);

}  // namespace ulpgate::reports
