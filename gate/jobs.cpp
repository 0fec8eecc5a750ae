#include "gate/jobs.hpp"

#include <tbb/task_arena.h>

#include "gate/shards.hpp"
#include "harness/tensor/past_32_bits.hpp"
#include "harness/worker/framework.hpp"
#include "harness/worker/rank.hpp"

namespace ulpgate::gate {
namespace {

constexpr std::size_t most_jobs = 64;
constexpr std::int64_t most_usual_jobs = 4;
constexpr std::int64_t cores_for_each_job = 4;
// One worker may hold arrays of 2^32 elements, and the others must still find room beside them.
constexpr std::int64_t gpu_memory_for_each_job = std::int64_t{18} << 30;

bool may_fill_the_device(const PlannedCase& planned) {
  const harness::Case& subject = *planned.subject;
  const bool is_operation = subject.own_limit.has_value();
  return planned.order.request.effort == harness::Effort::full &&
         (is_operation ||
          dynamic_cast<const harness::tensor::Past32Bits*>(subject.procedure.get()) != nullptr);
}

}  // namespace

std::optional<std::size_t> jobs_asked_for(const std::optional<std::string>& choice) {
  if (!choice) return std::nullopt;
  const std::size_t jobs = whole_number("--jobs", *choice);
  if (jobs == 0 || jobs > most_jobs)
    throw BadInput(fmt::format("--jobs takes a number from 1 to {}", most_jobs));
  return jobs;
}

std::size_t usual_jobs(const harness::Client& backend) {
  // Ranks may share their GPU already, and a framework keeps much of its memory to itself.
  if (harness::launched_rank() || harness::names_a_framework(backend.name())) return 1;
  const std::int64_t jobs =
      std::min({most_usual_jobs, tbb::this_task_arena::max_concurrency() / cores_for_each_job,
                backend.gpu_memory() / gpu_memory_for_each_job});
  return std::max<std::int64_t>(jobs, 1);
}

std::vector<harness::OrderGroup> order_groups_of(std::span<PlannedCase> plan) {
  std::vector<harness::OrderGroup> groups;
  for (const std::span<PlannedCase> family : families_of(plan)) {
    harness::OrderGroup& group = groups.emplace_back();
    for (const PlannedCase& planned : family) group.orders.push_back(&planned.order);
    group.may_fill_the_device = std::ranges::any_of(family, may_fill_the_device);
  }
  return groups;
}

}  // namespace ulpgate::gate
