#include "harness/worker/scheduler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/info.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "harness/backend/platform.hpp"

namespace ulpgate::harness {
namespace {

// A case that hangs is stopped twice: among the others, and then alone. So among the others it gets no more
// than this, for each start of its search.
constexpr double seconds_among_others = 300;

// The second part of the id. One library's cases tend to wait for the same thing, and its tensor kernels run
// one at a time.
std::string library_of(const Case& subject) {
  const std::size_t begin = subject.id.find('/') + 1;
  return subject.id.substr(begin, subject.id.find('/', begin) - begin);
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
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
    : client_(client), jobs_(std::move(jobs)), timeout_seconds_(timeout_seconds), slots_(slots) {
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
  if (!is_idle() && client_.has_worker()) client_.kill_worker();
}

bool Scheduler::is_idle() const {
  return std::ranges::none_of(slots_, [](const Slot& slot) { return slot.started.has_value(); });
}

reports::CaseResult Scheduler::next_result() {
  while (!results_.contains(next_)) {
    start_cases();
    if (!is_idle()) wait_for_a_result();
  }
  // The worker goes on while the caller deals with the result.
  if (client_.has_worker() && slots_.size() > 1) start_cases();
  return std::move(results_.extract(next_++).mapped());
}

reports::CaseResult Scheduler::run_alone(const Order& order) {
  while (!is_idle()) wait_for_a_result();
  return client_.run(order, timeout_seconds_);
}

// The cases that run together share the time equally, so that their seconds add up to the run's.
void Scheduler::share_out_time() {
  const double seconds = seconds_since(std::exchange(shared_until_, Clock::now()));
  const auto busy = std::ranges::count_if(slots_, [](const Slot& slot) { return slot.started.has_value(); });
  for (Slot& slot : slots_)
    slot.seconds = slot.started ? slot.seconds + seconds / static_cast<double>(busy) : 0;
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
  share_out_time();
  for (std::size_t number = 0; number < slots_.size(); ++number) {
    Slot& slot = slots_[number];
    if (slot.started) continue;
    if (slot.batch.empty()) {
      slot.source = queue_for_slot(number);
      if (slot.source == nullptr) continue;
      slot.batch = std::move(slot.source->batches.front());
      slot.source->batches.pop_front();
    }
    const Order& order = jobs_[slot.batch.front()].order;
    if (!client_.has_worker() || slots_.size() == 1) {
      results_[slot.batch.front()] = client_.run(order, timeout_seconds_);
      slot.batch.pop_front();
      return;
    }
    Order in_slot = order;
    in_slot.slot = number;
    slot.started = Clock::now();
    client_.send(in_slot);
  }
}

void Scheduler::wait_for_a_result() {
  double seconds_left = inf;
  double seconds_allowed = 0;
  for (const Slot& slot : slots_) {
    if (!slot.started) continue;
    const auto starts = static_cast<double>(jobs_[slot.batch.front()].order.request.starts);
    const double allowed = std::min(timeout_seconds_, seconds_among_others * std::max(starts, 1.0));
    if (const double left = allowed - seconds_since(*slot.started); left < seconds_left) {
      seconds_left = left;
      seconds_allowed = allowed;
    }
  }
  Reply reply;
  try {
    // A result may have come in time, and have lain unread while the caller was busy.
    reply = client_.receive(std::max(seconds_left, 0.1));
  } catch (const WorkerLost& loss) {
    if (loss.way != WorkerLost::timed_out) return rerun_alone({loss.what(), loss.way == WorkerLost::killed});
    return rerun_alone(
        {fmt::format("a case had no result after {:g} s", seconds_allowed), false, seconds_allowed});
  }
  Slot& slot = slots_.at(reply.slot.value());
  const std::size_t place = slot.batch.front();
  share_out_time();
  reply.result.seconds = slot.seconds;
  if (reply.met_memory_shortage) return rerun_alone({"", true});
  if (spoils_the_worker(reply.result))
    return rerun_alone({.why = "this went wrong", .spoiled = std::pair(place, std::move(reply.result))});
  results_[place] = std::move(reply.result);
  slot.batch.pop_front();
  slot.started.reset();
}

void Scheduler::rerun_alone(const Trouble& trouble) {
  client_.kill_worker();
  std::vector<std::size_t> suspects;
  for (Slot& slot : slots_) {
    if (!std::exchange(slot.started, std::nullopt)) continue;
    suspects.push_back(slot.batch.front());
    slot.batch.pop_front();
  }
  std::ranges::sort(suspects);

  bool came_back = false;
  double seconds_alone = 0;
  std::vector<std::string> ids;
  for (const std::size_t place : suspects) {
    const reports::CaseResult& result = results_[place] = client_.run(jobs_[place].order, timeout_seconds_);
    came_back = came_back || spoils_the_worker(result);
    seconds_alone += result.seconds;
    ids.push_back(result.id);
  }

  // A case that shares the machine with n others should take at most n times as long. This allows much more.
  const bool was_only_slow =
      trouble.waited_seconds != 0 &&
      trouble.waited_seconds < 10 + 4 * static_cast<double>(slots_.size()) * seconds_alone;
  if (trouble.is_of_memory || (was_only_slow && !came_back)) {
    for (const std::size_t kept = (slots_.size() + 1) / 2; slots_.size() > kept; slots_.pop_back()) {
      Slot& last = slots_.back();
      if (!last.batch.empty()) last.source->batches.push_front(std::move(last.batch));
    }
    return;
  }
  if (came_back) return;

  const std::string why =
      fmt::format("{} while these cases ran together, but not when each ran again alone: {}", trouble.why,
                  fmt::join(ids, ", "));
  if (trouble.spoiled) {
    results_[trouble.spoiled->first] = trouble.spoiled->second;
    results_[trouble.spoiled->first].warnings.push_back(why);
    return;
  }
  for (const std::size_t place : suspects)
    results_[place] = reports::without_figures(jobs_[place].order.case_id, reports::NotRunCause::fault, why);
}

}  // namespace ulpgate::harness
