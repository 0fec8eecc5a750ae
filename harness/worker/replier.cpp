#include "harness/worker/replier.hpp"

namespace ulpgate::harness {

void Replier::reply_to(const Order& order, const std::function<reports::CaseResult()>& run) {
  Reply reply;
  reply.slot = order.slot;
  {
    std::unique_lock starting(starting_);
    const std::shared_lock running(running_);
    starting.unlock();
    const std::uint64_t shortages = backend_.memory_shortages();
    reply.result = run();
    reply.met_memory_shortage = backend_.memory_shortages() != shortages;
  }
  // A framework opens what it has just compiled, and its version stands for that.
  if (!backend_.returns_arrays()) reply.opened_later = libraries_opened_later();
  const std::string line = to_line(reply);
  const std::scoped_lock lock(sending_);
  channel_.send(line);
}

std::map<std::string, std::string> Replier::libraries_opened_later() {
  const std::scoped_lock starting(starting_);
  if (!later_.is_up_to_date()) {
    // Another case may have hung, and must not hold up this result. So the wait is short, and after one in
    // vain there is none for a while. The last case to finish never has to wait.
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    const bool waits = now >= next_wait_;
    if (const std::unique_lock alone(running_, waits ? 250ms : 0ms); alone) {
      later_.update();
    } else if (waits) {
      next_wait_ = now + 5s;
    }
  }
  return later_.fingerprints();
}

}  // namespace ulpgate::harness
