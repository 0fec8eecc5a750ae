// Runs a list of orders in several workers at once, and gives their results in the list's order.
//
// A case keeps the GPU busy for one part of its time, and the host's cores for the other. With several cases
// under way, one's kernels run while another's truth is computed. The workers are separate processes, so a
// crash or a faulted device still costs only the case that caused it.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "harness/worker/client.hpp"

namespace ulpgate::harness {

// Orders that one worker takes in turn, since it keeps the truth that they share.
struct OrderGroup {
  std::vector<const Order*> orders;
  bool may_fill_the_device = false;  // no two such groups run at once
};

class WorkerPool {
 public:
  // `first` is one of the workers, and runs only on the caller's thread. The orders must outlive the pool.
  WorkerPool(Client& first, const std::vector<OrderGroup>& groups, std::size_t workers,
             double timeout_seconds);

  // Waits for the result of the list's next order. Any other order runs at once, in the first worker. Throws
  // Interrupted.
  Reply run(const Order& order);

 private:
  struct Slot {
    const Order* order;
    std::size_t group;
    std::optional<Reply> reply{};
  };
  struct Group {
    std::size_t first_slot;
    std::size_t end_slot;
    bool may_fill_the_device;
    bool is_taken = false;
  };

  Reply run_in(Client& client, const Order& order) const;
  // These two are called with the lock held.
  std::optional<std::size_t> take_group();
  void keep(std::size_t slot, Reply reply);
  void work(const std::stop_token& stop);

  Client& first_;
  std::string backend_;
  double timeout_seconds_;
  std::vector<Slot> slots_;
  std::vector<Group> groups_;
  std::size_t next_slot_ = 0;               // the one that the caller asks for next
  std::deque<std::size_t> slots_of_first_;  // that the first worker has taken, and not yet run
  std::size_t groups_left_ = 0;             // that nobody has taken
  bool is_device_filled_ = false;
  std::exception_ptr failure_;  // that ended another worker's thread
  std::mutex guard_;
  std::condition_variable_any changed_;
  std::vector<std::jthread> threads_;  // last, so that they end before the rest goes
};

}  // namespace ulpgate::harness
