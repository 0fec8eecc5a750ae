// Runs a list of cases several at once in one worker, and hands out their results as they come.
//
// One case alone leaves the device idle while the host computes its truth, and most cores idle while it waits
// for the device. Several processes would share a GPU in time slices, so the cases share one worker. Each
// runs in a slot, which is a thread there. suspects.hpp says what follows if something goes wrong.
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
  struct Finished {
    std::size_t place;  // in the list
    reports::CaseResult result;
  };

  Scheduler(Client& client, std::vector<Job> jobs, std::size_t slots, double timeout_seconds);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  // To be called once for each case of the list. Both throw Interrupted.
  Finished next_result();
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
    Queue* source = nullptr;  // of that batch
    bool is_busy = false;     // the worker has the batch's first case in hand
  };

  std::ptrdiff_t busy_slots() const;
  void share_out_time();
  Queue* queue_for_slot(std::size_t number);
  void start_cases();
  std::size_t release(Slot& slot);
  void wait_for_a_result();
  void settle_doubts(const std::optional<WorkerLost>& loss);
  void halve_slots();

  Client& client_;
  std::vector<Job> jobs_;
  double timeout_seconds_;
  std::map<std::string, Queue> queues_;
  std::vector<Slot> slots_;
  std::deque<Finished> finished_;
  // By their places, the cases that are to be run again alone, with their results so far. No case starts
  // while there are any.
  std::map<std::size_t, std::optional<reports::CaseResult>> doubted_;
  bool memory_was_short_ = false;
  std::vector<double> seconds_;  // each case's share of the time in slots
  Clock::time_point shared_until_ = Clock::now();
};

}  // namespace ulpgate::harness
