#include "harness/sweep/stream.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>

namespace ulpgate::harness {
namespace {

// The arguments of a swept input, or its result, take this much at most.
constexpr std::size_t widest_element = 4;
// Before and after each array: room for the guards, keeping every array aligned.
constexpr std::size_t margin = 1024;
static_assert(margin >= guard_length * widest_element && margin >= sizeof(screen::ScreenTally));

}  // namespace

void merge(screen::ScreenTally& total, const screen::ScreenTally& more) {
  total.counts += more.counts;
  total.digest += more.digest;
  total.mismatch_keys += more.mismatch_keys;
  total.broken_guards += more.broken_guards;
  for (std::size_t kind = 0; kind < screen::record_kinds; ++kind) {
    if (more.keys[kind] <= total.keys[kind]) continue;
    total.keys[kind] = more.keys[kind];
    total.outputs[kind] = more.outputs[kind];
  }
}

std::size_t stream_count(const Backend& backend) {
  const int cores = tbb::this_task_arena::max_concurrency();
  const int wanted = backend.device().streams;
  return wanted == 0 ? cores : std::min(wanted, cores);
}

ulpgate_attribute attribute_for(const screen::Job& job) {
  return {screen::job_attribute, ULPGATE_U8, sizeof job, &job};
}

Stream::Stream(const Backend& backend, std::size_t span_length)
    : backend_(&backend),
      span_length_(span_length),
      deferred_capacity_(std::min<std::size_t>(span_length_, 1 << 20)),
      memory_(backend.allocate(span_length_ * widest_element + 3 * margin +
                               deferred_capacity_ * sizeof(screen::Deferred))),
      results_(memory_.get() + margin),
      tally_(results_ + span_length_ * widest_element + margin),
      deferred_(tally_ + margin) {}

screen::ScreenTally Stream::sweep(const Kernel& kernel, const Screen& screen, const Task& task,
                                  const Piece& piece, std::vector<screen::Deferred>& deferred) {
  screen::ScreenTally total;
  const std::uint64_t begin = piece.first;
  const std::uint64_t end = begin + piece.count;
  const std::uint64_t whole_end = (end + screen::granule - 1) / screen::granule * screen::granule;
  for (std::uint64_t first = begin / screen::granule * screen::granule; first < end; first += span_length_) {
    const std::uint64_t last = std::min(first + span_length_, whole_end);
    const screen::Job job{task, static_cast<std::uint32_t>(first),
                          static_cast<std::uint32_t>(std::max(first, begin) - first),
                          static_cast<std::uint32_t>(last - std::min(last, end))};
    const std::size_t count = last - first - job.unjudged_before - job.unjudged_after;
    const screen::ScreenTally tally = sweep_span(kernel, screen, job, last - first);
    const std::size_t undecided = tally.counts.undecided;
    const std::size_t seen = tally.counts.inputs + undecided + tally.counts.indeterminate;
    if (seen != count) throw FailedAudit(fmt::format("it saw {} outputs of a span of {}", seen, count));
    if (undecided != 0 && undecided <= deferred_capacity_) {
      deferred.resize(deferred.size() + undecided);
      backend_->download(&deferred[deferred.size() - undecided], deferred_,
                         undecided * sizeof(screen::Deferred));
    }
    merge(total, tally);
  }
  return total;
}

ulpgate_view Stream::evaluate(const Kernel& kernel, const Screen& screen, screen::Job job,
                              std::size_t count) {
  own_results_.reset();
  if (arguments_.use_count() != 1) arguments_ = pool_.take(*backend_, span_length_ * widest_element + margin);
  job.results_have_guards = !backend_->returns_arrays();
  const Signature& signature = job.task.signature;
  const std::size_t arity = signature.arity;
  const Type argument = signature.arguments[0];
  // The arguments, the results and the tally: each kernel takes a run of these.
  std::array<ulpgate_view, max_arity + 2> storage{};
  for (std::size_t i = 0; i < arity; ++i) {
    storage[i] =
        vector_view(arguments_.get() + i * span_length_ * size_of(argument), type_code(argument), count);
  }
  storage[arity] = vector_view(results_, type_code(signature.result), count);
  storage[arity + 1] = vector_view(tally_, ULPGATE_U8, sizeof(screen::ScreenTally));
  const std::span<const ulpgate_view> views(storage);
  screen.prepare({}, views.first(arity + 2), {{attribute_for(job)}});
  own_results_ = kernel(views.first(arity), views.subspan(arity, 1), {}, arguments_);
  if (own_results_) storage[arity].data = own_results_.get();
  return storage[arity];
}

screen::ScreenTally Stream::sweep_span(const Kernel& kernel, const Screen& screen, screen::Job job,
                                       std::size_t count) {
  const ulpgate_view results = evaluate(kernel, screen, job, count);
  job.results_have_guards = !own_results_ && !backend_->returns_arrays();
  screen::ScreenTally tally;
  screen.screen_outputs({{results}},
                        {{vector_view(tally_, ULPGATE_U8, sizeof tally),
                          vector_view(deferred_, ULPGATE_U8, deferred_capacity_ * sizeof(screen::Deferred))}},
                        screen.attributes({attribute_for(job)}));
  backend_->download(&tally, tally_, sizeof tally);
  return tally;
}

}  // namespace ulpgate::harness
