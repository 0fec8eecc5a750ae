// The shards of a run, joined into the report that one process would have written.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace ulpgate::reports {

struct NamedReport {
  std::string name;
  Report report;
};

// Throws BadInput unless these are all the shards of one run, each once and complete. A run that was not
// sharded is its own only shard.
Report merge(std::vector<NamedReport> shards);

}  // namespace ulpgate::reports
