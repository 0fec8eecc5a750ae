// How many of a run's cases are under way at once, and which may not be.
#pragma once

#include "gate/gated_run.hpp"
#include "harness/worker/pool.hpp"

namespace ulpgate::gate {

// The number that `--jobs` gives, if it does. Throws BadInput.
std::optional<std::size_t> jobs_asked_for(const std::optional<std::string>& choice);
std::size_t usual_jobs(const harness::Client& backend);

std::vector<harness::OrderGroup> order_groups_of(std::span<PlannedCase> plan);

}  // namespace ulpgate::gate
