// Sends a worker's results to ulpgate, from any thread.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <shared_mutex>

#include "harness/backend/provenance.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/messages.hpp"

namespace ulpgate::harness {

class Replier {
 public:
  Replier(const Channel& channel, const Backend& backend)
      : channel_(channel), backend_(backend), later_(backend.loader(), backend.platform()) {}

  // Calls `run`, and sends its result as the answer to `order`.
  void reply_to(const Order& order, const std::function<reports::CaseResult()>& run);

 private:
  std::map<std::string, std::string> libraries_opened_later();

  const Channel& channel_;
  const Backend& backend_;
  LaterLibraries later_;
  std::mutex sending_;
  // The list of loaded libraries cannot be read while a kernel may be changing it. So every running case
  // shares `running_`, and a reader takes it alone. The reader holds `starting_` as it waits, or new cases
  // would keep it waiting.
  std::shared_timed_mutex running_;
  std::mutex starting_;
  std::chrono::steady_clock::time_point next_wait_;
};

}  // namespace ulpgate::harness
