// Runs a list of cases several at once in one worker, and hands out their results in the list's order.
//
// One case alone leaves the device idle while the host computes its truth, and most cores idle while it waits
// for the device. Several processes would share a GPU in time slices, so the cases share one worker. Each
// runs in a slot, which is a thread there.
//
// The price is that when the worker crashes, hangs or is spoiled, nothing says which case did it, and the
// others' results may be wrong too. So the worker is then ended, and each case that it had in hand is run
// again alone. Trouble that does not come back is still reported, unless the sharing itself explains it.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/worker/client.hpp"

namespace ulpgate::harness {

// How many cases to run at once on this machine, if the user does not say.
std::size_t usual_jobs(const Client& client);

class Scheduler {
 public:
  struct Job {
    const Case* subject;
    Order order;
  };

  Scheduler(Client& client, std::vector<Job> jobs, std::size_t slots, double timeout_seconds);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  // The result of the next case of the list. Both throw Interrupted.
  reports::CaseResult next_result();
  // For an order that is not on the list. It waits until it has the worker to itself.
  reports::CaseResult run_alone(const Order& order);

 private:
  using Clock = std::chrono::steady_clock;

  // The places in the list of cases that one slot runs in turn, since they share their inputs' truth.
  using Batch = std::deque<std::size_t>;

  // Cases that would be in each other's way, and so should not have all the slots.
  struct Queue {
    std::deque<Batch> batches;
    bool takes_much_memory = false;
    bool fills_device = false;
    bool needs_idle_device = false;
  };

  struct Slot {
    Batch batch;
    Queue* source = nullptr;                   // of that batch
    std::optional<Clock::time_point> started;  // if the worker has the batch's first case in hand
    double seconds = 0;                        // that case's share of the time since then
  };

  struct Trouble {
    std::string why;
    bool is_of_memory = false;
    double waited_seconds = 0;                                             // if it was a timeout
    std::optional<std::pair<std::size_t, reports::CaseResult>> spoiled{};  // the result that showed it
  };

  bool is_idle() const;
  void share_out_time();
  Queue* queue_for_slot(std::size_t number);
  void start_cases();
  void wait_for_a_result();
  void rerun_alone(const Trouble& trouble);

  Client& client_;
  std::vector<Job> jobs_;
  double timeout_seconds_;
  std::map<std::string, Queue> queues_;
  std::vector<Slot> slots_;
  std::map<std::size_t, reports::CaseResult> results_;  // by their places
  std::size_t next_ = 0;
  Clock::time_point shared_until_ = Clock::now();
};

}  // namespace ulpgate::harness
