// Which of a run's work is this process's.
#pragma once

#include "gate/gated_run.hpp"

namespace ulpgate::gate {

// `choice` is "I/N", or "auto" for the rank under srun or mpirun. None for a whole run. Throws BadInput.
std::optional<reports::Shard> shard_of(const std::optional<std::string>& choice, RunObserver& observer);
inline bool is_by_rank(const std::optional<std::string>& choice) { return choice.value_or("auto") == "auto"; }

// "r.json" gives "r.shard-2-of-4.json".
std::string report_of_shard(const std::string& path, const reports::Shard& shard);

// Depends only on the plan and on which kernels the backend has, so that every shard divides it alike.
std::vector<PlannedCase> plan_for_shard(std::vector<PlannedCase> plan, const reports::Shard& shard,
                                        const harness::Client& backend);

}  // namespace ulpgate::gate
