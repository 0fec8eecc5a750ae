#include "harness/worker/slots.hpp"

namespace ulpgate::harness {

Slots::Slot::Slot(const Backend& backend, const CarryOut& carry_out)
    : thread_([&] {
        Runner runner(backend);
        for (std::optional<Order> order; orders.pop(order), order;) carry_out(runner, *order);
      }) {}

void Slots::hand_over(Order order) {
  Slot& slot = slots_.try_emplace(order.slot.value(), backend_, carry_out_).first->second;
  slot.orders.push(std::move(order));
}

}  // namespace ulpgate::harness
