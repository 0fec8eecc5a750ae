// The shards of a run, joined into the report that one process would have written.
#pragma once

#include "reports/report.hpp"

namespace ulpgate::gate {

// Throws BadInput unless these files are all the shards of one run, each once and complete. A run that was
// not sharded is its own only shard.
reports::Report merge_shards(const std::vector<std::string>& paths);

}  // namespace ulpgate::gate
