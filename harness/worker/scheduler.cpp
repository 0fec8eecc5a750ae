#include "harness/worker/scheduler.hpp"

#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "harness/backend/platform.hpp"
#include "harness/worker/suspects.hpp"

namespace ulpgate::harness {
namespace {

// The second part of the id. One library's cases tend to wait for the same thing, and its tensor kernels run
// one at a time.
std::string library_of(const Case& subject) {
  const std::size_t begin = subject.id.find('/') + 1;
  return subject.id.substr(begin, subject.id.find('/', begin) - begin);
}

bool has_own_trouble(const reports::CaseResult& result) {
  return result.figures.failed != 0 || (spoils_the_worker(result) && !result.observations.lacked_memory);
}

}  // namespace

std::size_t usual_jobs(const Client& client) {
  // The host's kernels keep its cores busy by themselves.
  if (!client.has_slots() || runs_in_process(client.backend().toolchain.platform)) return 1;
  constexpr std::int64_t memory_of_a_slot = std::int64_t{2} << 30;
  const std::int64_t memory =
      std::min(client.device_memory(), std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE));
  return std::clamp<std::int64_t>(
      std::min<std::int64_t>(tbb::info::default_concurrency() / 2, memory / memory_of_a_slot), 1, 8);
}

Scheduler::Scheduler(Client& client, std::vector<Job> jobs, std::size_t slots, double timeout_seconds)
    : client_(client),
      jobs_(std::move(jobs)),
      timeout_seconds_(timeout_seconds),
      slots_(slots),
      seconds_(jobs_.size()) {
  for (std::size_t place = 0; place < jobs_.size(); ++place) {
    const Case& subject = *jobs_[place].subject;
    const Request& request = jobs_[place].order.request;
    const bool is_large = subject.procedure && subject.procedure->takes_much_memory(subject, request);
    Queue& queue =
        queues_[is_large ? "large"
                         : (subject.tensor ? "tensors of " : "functions of ") + library_of(subject)];
    queue.fills_device = !subject.tensor && request.effort == Effort::full;
    queue.takes_much_memory = is_large;
    // A small tensor case makes thousands of short calls, and each would wait for a sweep's or a search's
    // long one.
    queue.needs_idle_device = subject.tensor && !is_large && request.effort == Effort::full;
    if (!subject.tensor && !queue.batches.empty() &&
        jobs_[queue.batches.back().back()].subject->inputs_id == subject.inputs_id) {
      queue.batches.back().push_back(place);
    } else {
      queue.batches.push_back({place});
    }
  }
}

// After an interrupt, nobody wants the results that are still to come.
Scheduler::~Scheduler() {
  if (busy_slots() != 0 && client_.has_worker()) client_.kill_worker();
}

std::ptrdiff_t Scheduler::busy_slots() const { return std::ranges::count(slots_, true, &Slot::is_busy); }

Scheduler::Finished Scheduler::next_result() {
  while (finished_.empty()) {
    start_cases();
    if (busy_slots() != 0) wait_for_a_result();
  }
  // The worker goes on while the caller deals with the result.
  if (client_.has_worker() && slots_.size() > 1) start_cases();
  Finished first = std::move(finished_.front());
  finished_.pop_front();
  return first;
}

reports::CaseResult Scheduler::run_alone(const Order& order) {
  while (busy_slots() != 0) wait_for_a_result();
  return client_.run(order, timeout_seconds_);
}

// The cases that run together share the time equally, so that their seconds add up to the run's.
void Scheduler::share_out_time() {
  const Clock::time_point from = std::exchange(shared_until_, Clock::now());
  const std::chrono::duration<double> passed = shared_until_ - from;
  for (const Slot& slot : slots_) {
    if (slot.is_busy) seconds_[slot.batch.front()] += passed.count() / static_cast<double>(busy_slots());
  }
}

// The queue that has the fewest slots, and of those the one whose next case comes first. The large cases all
// run in the first slot, whose thread keeps their memory from one to the next. Null if no case may start.
Scheduler::Queue* Scheduler::queue_for_slot(std::size_t number) {
  const bool is_device_busy = std::ranges::any_of(
      queues_, [](const auto& named) { return named.second.fills_device && !named.second.batches.empty(); });
  const auto rank_of = [&](const Queue& queue) {
    const auto has_it = [&](const Slot& slot) { return slot.source == &queue && !slot.batch.empty(); };
    return std::tuple(!queue.takes_much_memory, std::ranges::count_if(slots_, has_it),
                      queue.batches.front().front());
  };
  Queue* best = nullptr;
  for (auto& [name, queue] : queues_) {
    if (queue.batches.empty() || (queue.takes_much_memory && number != 0) ||
        (queue.needs_idle_device && is_device_busy))
      continue;
    if (best == nullptr || rank_of(queue) < rank_of(*best)) best = &queue;
  }
  return best;
}

void Scheduler::start_cases() {
  if (was_interrupted() && finished_.empty() && busy_slots() == 0) throw Interrupted();
  share_out_time();
  for (std::size_t number = 0; number < slots_.size() && doubted_.empty() && !was_interrupted(); ++number) {
    Slot& slot = slots_[number];
    if (slot.is_busy) continue;
    if (slot.batch.empty()) {
      slot.source = queue_for_slot(number);
      if (slot.source == nullptr) continue;
      slot.batch = std::move(slot.source->batches.front());
      slot.source->batches.pop_front();
    }
    Order order = jobs_[slot.batch.front()].order;
    if (!client_.has_worker() || slots_.size() == 1) {
      reports::CaseResult result = client_.run(order, timeout_seconds_);
      finished_.push_back({release(slot), std::move(result)});
      return;
    }
    order.slot = number;
    slot.is_busy = true;
    client_.send(order);
  }
}

// Returns the place of the case that the slot had.
std::size_t Scheduler::release(Slot& slot) {
  const std::size_t place = slot.batch.front();
  slot.batch.pop_front();
  slot.is_busy = false;
  return place;
}

// The timeout starts afresh with each result, since a case may be waiting for the others. One that hangs is
// left alone in the end.
void Scheduler::wait_for_a_result() {
  try {
    Reply reply = client_.receive(timeout_seconds_);
    share_out_time();
    const std::size_t place = release(slots_.at(reply.slot.value()));
    reply.result.seconds = seconds_[place];
    memory_was_short_ = memory_was_short_ || reply.met_memory_shortage;
    if (reply.met_memory_shortage || spoils_the_worker(reply.result)) {
      doubted_[place] = std::move(reply.result);
    } else {
      finished_.push_back({place, std::move(reply.result)});
    }
  } catch (const WorkerLost& loss) {
    share_out_time();
    const bool hung_alone = loss.way == WorkerLost::timed_out && busy_slots() == 1;
    for (Slot& slot : slots_) {
      if (!slot.is_busy) continue;
      const std::size_t place = release(slot);
      if (!hung_alone) {
        doubted_.try_emplace(place);
        continue;
      }
      finished_.push_back({place, reports::without_figures(jobs_[place].order.case_id,
                                                           reports::NotRunCause::fault, loss.what())});
      finished_.back().result.seconds = seconds_[place];
    }
    return settle_doubts(loss);
  } catch (const Interrupted&) {
    // What has gone wrong so far must still reach the report.
    for (Slot& slot : slots_) slot.is_busy = false;
    settle_doubts(std::nullopt);
    if (finished_.empty()) throw;
    return;
  }
  if (busy_slots() == 0 && !doubted_.empty()) settle_doubts(std::nullopt);
}

void Scheduler::settle_doubts(const std::optional<WorkerLost>& loss) {
  client_.kill_worker();
  std::vector<Suspect> suspects;
  suspects.reserve(doubted_.size());
  for (auto& [place, together] : doubted_) {
    Suspect& suspect = suspects.emplace_back(Suspect{jobs_[place].order.case_id, std::move(together)});
    try {
      if (!was_interrupted()) suspect.alone = client_.run(jobs_[place].order, timeout_seconds_);
    } catch (const Interrupted&) {
      suspect.alone.reset();
    }
  }
  for (auto suspect = suspects.begin(); const auto& [place, together] : doubted_) {
    // A case that was only short of memory is left for a resumed run.
    if (suspect->alone || !suspect->together || has_own_trouble(*suspect->together)) {
      finished_.push_back({place, settled_result(*suspect, suspects, loss, timeout_seconds_)});
      finished_.back().result.seconds = seconds_[place] + (suspect->alone ? suspect->alone->seconds : 0);
    }
    ++suspect;
  }
  doubted_.clear();
  if (std::exchange(memory_was_short_, false) || (loss && loss->way == WorkerLost::killed)) halve_slots();
}

void Scheduler::halve_slots() {
  for (const std::size_t kept = (slots_.size() + 1) / 2; slots_.size() > kept; slots_.pop_back()) {
    Slot& last = slots_.back();
    if (!last.batch.empty()) last.source->batches.push_front(std::move(last.batch));
  }
}

}  // namespace ulpgate::harness
