#include "harness/worker/pool.hpp"

#include <chrono>

namespace ulpgate::harness {
namespace {

// A worker takes about this long to start, so a run that ends sooner is not kept waiting for any.
constexpr std::chrono::milliseconds delay_of_further_workers(500);

}  // namespace

WorkerPool::WorkerPool(Client& first, const std::vector<OrderGroup>& groups, std::size_t workers,
                       double timeout_seconds)
    // A case that shares the machine with others may take that many times as long.
    : first_(first),
      backend_(first.name()),
      timeout_seconds_(timeout_seconds * static_cast<double>(workers)),
      groups_left_(groups.size()) {
  for (const OrderGroup& group : groups) {
    const std::size_t first_slot = slots_.size();
    for (const Order* order : group.orders) slots_.push_back({order, groups_.size()});
    groups_.push_back({first_slot, slots_.size(), group.may_fill_the_device});
  }
  for (std::size_t i = 1; i < std::min(workers, groups.size()); ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

Reply WorkerPool::run_in(Client& client, const Order& order) const {
  reports::CaseResult result = client.run(order, timeout_seconds_);
  return {std::move(result), client.backend().opened_later};
}

std::optional<std::size_t> WorkerPool::take_group() {
  for (std::size_t place = 0; place < groups_.size(); ++place) {
    Group& group = groups_[place];
    if (group.is_taken || (group.may_fill_the_device && is_device_filled_)) continue;
    group.is_taken = true;
    is_device_filled_ = is_device_filled_ || group.may_fill_the_device;
    --groups_left_;
    return place;
  }
  return std::nullopt;
}

void WorkerPool::keep(std::size_t slot, Reply reply) {
  slots_[slot].reply = std::move(reply);
  const Group& group = groups_[slots_[slot].group];
  if (group.may_fill_the_device && slot + 1 == group.end_slot) is_device_filled_ = false;
  changed_.notify_all();
}

Reply WorkerPool::run(const Order& order) {
  if (next_slot_ == slots_.size() || slots_[next_slot_].order != &order) return run_in(first_, order);
  std::unique_lock lock(guard_);
  std::optional<Reply>& wanted = slots_[next_slot_].reply;
  while (!wanted) {
    if (failure_) std::rethrow_exception(failure_);
    if (const std::optional<std::size_t> group = slots_of_first_.empty() ? take_group() : std::nullopt) {
      for (std::size_t slot = groups_[*group].first_slot; slot < groups_[*group].end_slot; ++slot)
        slots_of_first_.push_back(slot);
    }
    if (slots_of_first_.empty()) {
      changed_.wait(lock);
      continue;
    }
    const std::size_t slot = slots_of_first_.front();
    slots_of_first_.pop_front();
    lock.unlock();
    Reply reply = run_in(first_, *slots_[slot].order);
    lock.lock();
    keep(slot, std::move(reply));
  }
  ++next_slot_;
  return *std::exchange(wanted, std::nullopt);
}

void WorkerPool::work(const std::stop_token& stop) {
  try {
    std::unique_lock lock(guard_);
    if (changed_.wait_for(lock, stop, delay_of_further_workers, [&] { return groups_left_ == 0; }) ||
        stop.stop_requested())
      return;
    lock.unlock();
    // It is made and ended on this thread, since a worker dies with the thread that started it.
    Client client(backend_, first_.emulation());
    for (;;) {
      std::optional<std::size_t> group;
      std::unique_lock taking(guard_);
      changed_.wait(taking, stop, [&] { return groups_left_ == 0 || (group = take_group()); });
      taking.unlock();
      if (!group) return;
      for (std::size_t slot = groups_[*group].first_slot; slot < groups_[*group].end_slot; ++slot) {
        if (stop.stop_requested()) return;
        Reply reply = run_in(client, *slots_[slot].order);
        const std::scoped_lock keeping(guard_);
        keep(slot, std::move(reply));
      }
    }
  } catch (const Unavailable&) {  // NOLINT(bugprone-empty-catch)
    // A GPU may admit only one process at a time. This worker has taken nothing, so the others do its share.
  } catch (...) {
    const std::scoped_lock lock(guard_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace ulpgate::harness
