// Reads stored reports and diffs. Both functions throw BadInput, naming the file and the cause.
#pragma once

#include <string>

#include "reports/diff.hpp"

namespace ulpgate::reports {

Document read_document(const std::string& path);
Report read_report(const std::string& path);
// For a comparison, which would pass over the cases of the other shards.
Report read_unsharded_report(const std::string& path);

}  // namespace ulpgate::reports
