// Which of a run's work is this process's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/gate.hpp"

namespace ulpgate::cli {

inline bool is_sharded_by_rank(const Options& options) { return options.shard.value_or("auto") == "auto"; }

// From --shard, or else from the rank under srun or mpirun. None for a whole run. Throws BadInput.
std::optional<reports::Shard> shard_of(const Options& options);

// "r.json" gives "r.shard-2-of-4.json".
std::string report_of_shard(const std::string& path, const reports::Shard& shard);

// Depends only on the jobs and on which kernels the backend has, so that every shard deals them out alike.
std::vector<Job> share_of(std::vector<Job> jobs, const reports::Shard& shard, const harness::Client& backend);

}  // namespace ulpgate::cli
