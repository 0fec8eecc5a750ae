// A run of the catalogue's cases, whole or as one shard, with a journal from which it can be resumed.
#pragma once

#include "gate/observer.hpp"
#include "gate/options.hpp"

namespace ulpgate::gate {

struct LongRunOptions {
  std::optional<std::string> shard;  // "I/N", or "auto"
  bool resume = false;
  std::optional<std::size_t> jobs;  // how many cases run at once
};

// `backend` is a platform or a folder; by default a GPU if there is one. Throws BadInput, Unavailable, and
// Interrupted if no case had begun.
RunOutcome run_catalogue(GateOptions options, const std::optional<std::string>& backend,
                         const LongRunOptions& long_run, RunObserver& observer);

}  // namespace ulpgate::gate
