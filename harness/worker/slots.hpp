// The threads on which a worker runs several cases at once.
#pragma once

#include <tbb/concurrent_queue.h>

#include <functional>
#include <map>
#include <optional>
#include <thread>

#include "harness/worker/messages.hpp"

namespace ulpgate::harness {

// A slot is a thread with a Runner of its own. It starts with its first order.
class Slots {
 public:
  using CarryOut = std::function<void(Runner&, const Order&)>;

  Slots(const Backend& backend, CarryOut carry_out) : backend_(backend), carry_out_(std::move(carry_out)) {}

  // Returns at once. The order names its slot.
  void hand_over(Order order);
  // Waits for the orders in hand, and then frees all that the Runners hold.
  void close() { slots_.clear(); }

 private:
  class Slot {
   public:
    Slot(const Backend& backend, const CarryOut& carry_out);
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() { orders.push(std::nullopt); }

    tbb::concurrent_bounded_queue<std::optional<Order>> orders;  // an empty one ends the thread

   private:
    std::jthread thread_;
  };

  const Backend& backend_;
  CarryOut carry_out_;
  std::map<std::size_t, Slot> slots_;
};

}  // namespace ulpgate::harness
