// A user's checks, compiled into a backend and loaded in a worker.
#pragma once

#include "gate/session.hpp"
#include "harness/build/cache.hpp"

namespace ulpgate::gate {

class CompiledChecks {
 public:
  // The flags and the folders of headers are the list's. If the recipe names no platform, this takes a GPU if
  // there is one, and else the host; but HIP if it is to be emulated. Throws BadInput and Unavailable.
  CompiledChecks(const harness::CheckList& list, harness::Recipe recipe,
                 const std::optional<std::string>& cache, const GateOptions& options);

  Session& session() { return session_.value(); }

 private:
  std::optional<harness::CachedBackend> backend_;
  std::optional<harness::Client> client_;
  std::optional<Session> session_;
};

}  // namespace ulpgate::gate
