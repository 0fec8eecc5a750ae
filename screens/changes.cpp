#include "screens/changes.hpp"

#include <cstdint>

#include "screens/evaluate.hpp"
#include "screens/job.hpp"

namespace ulpgate::screen {
namespace {

template <Type type>
struct TwoResults {
  const Storage<type>* before;
  const Storage<type>* after;
  std::uint32_t first;
  ChangeTally* tally;
  Format format;

  TwoResults(const ulpgate_call& call, const Job& job)
      : before(static_cast<const Storage<type>*>(call.inputs[0].data)),
        after(static_cast<const Storage<type>*>(call.inputs[1].data)),
        first(job.first),
        tally(static_cast<ChangeTally*>(call.outputs[0].data)),
        format(format_of(job.task.signature.result)) {}
};

// Reserves places in a list, and returns the lane's first. All the lanes of a group call together.
ULPGATE_DEVICE std::uint64_t reserve_together(std::uint64_t* length, std::uint64_t places,
                                              [[maybe_unused]] int lane) {
#if ULPGATE_PLATFORM_GPU
  std::uint64_t ahead = 0;
  for (int distance = 1; distance < platform::warp_size(); distance *= 2) {
    const std::uint64_t others = platform::exchange(places, distance);
    if ((lane & distance) != 0) ahead += others;
    places += others;
  }
  if (places == 0) return 0;
  std::uint64_t first = lane % platform::warp_size() == 0 ? platform::add(length, places) : 0;
  for (int distance = 1; distance < platform::warp_size(); distance *= 2)
    first += platform::exchange(first, distance);
  return first + ahead;
#else
  return platform::add(length, places);
#endif
}

// A lane takes a run of outputs, so that the list keeps their order and later reads are coalesced.
template <Type type>
struct ChangeFinder {
  static constexpr std::uint32_t per_lane = 8;
  static constexpr std::uint32_t per_group = per_lane * platform::group_size;

  TwoResults<type> results;
  std::uint32_t* indices;
  std::uint32_t count;  // a multiple of per_group

  ChangeFinder(const ulpgate_call& call, const Job& job)
      : results(call, job),
        indices(static_cast<std::uint32_t*>(call.outputs[1].data)),
        count(static_cast<std::uint32_t>(call.inputs[0].shape[0])) {}

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const Format format = is_narrow(type) ? results.format : format_of(type);
    const std::uint32_t start = static_cast<std::uint32_t>(group) * per_group + lane * per_lane;
    std::uint32_t mask = 0;
    std::uint32_t found = 0;
    ULPGATE_UNROLL
    for (std::uint32_t k = 0; k < per_lane; ++k) {
      const std::uint32_t before = results.before[start + k];
      const std::uint32_t after = results.after[start + k];
      const std::uint32_t differs =
          before != after && !(format.is_nan(before) && format.is_nan(after)) ? 1 : 0;
      mask |= differs << k;
      found += differs;
    }
    std::uint64_t slot = reserve_together(&results.tally->changed, found, lane);
    for (std::uint32_t index = results.first + start; mask != 0; mask >>= 1, ++index) {
      if ((mask & 1) != 0) indices[slot++] = index;
    }
  }
};

struct MeasuredChange {
  ChangeDirection direction;
  double stake;
};

// For ordinary numbers, the truth is on the nearer one's side of their midpoint.
template <Type type>
ULPGATE_DEVICE MeasuredChange weigh_quickly(const Task& task, double before, double after, Ends truth) {
  constexpr Format format = format_of(type);
  const auto is_plain = [&](double value) {
    return magnitude(value) < power_of_two(format.emax()) && value >= task.conventions.lowest &&
           value <= task.conventions.highest;
  };
  // A zero may be a mismatch by its sign, but only where the truth rounds to zero.
  const double least_truth =
      before == 0 || after == 0 ? power_of_two(format.emin() - format.precision + 1) : 0;
  const double margin = 0x1p-49 * (magnitude(truth.one) + magnitude(before) + magnitude(after));
  const double one_side = (truth.one - before) + (truth.one - after);
  const double other_side = (truth.other - before) + (truth.other - after);
  const bool above = one_side > margin && other_side > margin;
  const bool below = one_side < -margin && other_side < -margin;
  if (task.rounding != Rounding::nearest || !is_plain(before) || !is_plain(after) || !is_plain(truth.one) ||
      !is_plain(truth.other) || magnitude(truth.one) <= least_truth ||
      magnitude(truth.other) <= least_truth || before == after || above == below) {
    return {ChangeDirection::undecided, 0};
  }
  const bool better = above == (after > before);
  const int binade = std::max(static_cast<int>((high_word(truth.one) >> 20) & 0x7ffU) - 1023, format.emin());
  return {better ? ChangeDirection::better : ChangeDirection::worse,
          magnitude((better ? before : after) - truth.one) * power_of_two(format.precision - 1 - binade)};
}

// Decided only if both ends of the enclosure say the same.
ULPGATE_DEVICE_COLD MeasuredChange weigh_closely(const Task& task, DeferredChange change, Ends ends) {
  const Bracket truth = bracket_of(ends);
  if (!truth.decided) return {ChangeDirection::undecided, 0};
  const Point point = point_at(task.signature, change.index);
  const Judgement before = ulpgate::detail::judge_against(task, point, change.before, truth.one);
  const Judgement after = ulpgate::detail::judge_against(task, point, change.after, truth.one);
  const Judgement also_before = ulpgate::detail::judge_against(task, point, change.before, truth.other);
  const Judgement also_after = ulpgate::detail::judge_against(task, point, change.after, truth.other);
  const ChangeDirection direction = direction_of(before.error, after.error, task.rounding);
  const bool agreed = before.expected == also_before.expected &&
                      direction == direction_of(also_before.error, also_after.error, task.rounding);
  return {agreed ? direction : ChangeDirection::undecided, larger_error_of(before.error, after.error)};
}

template <Type type>
struct ChangeMeasurer {
  static constexpr std::uint32_t per_group = 32 * platform::group_size;

  TwoResults<type> results;
  Task task;
  const std::uint32_t* indices;
  const Ends* ends;
  std::uint32_t count;
  DeferredChange* deferred;
  std::uint64_t deferred_capacity;

  ChangeMeasurer(const ulpgate_call& call, const Job& job)
      : results(call, job),
        task(job.task),
        indices(static_cast<const std::uint32_t*>(call.inputs[2].data)),
        ends(static_cast<const Ends*>(call.inputs[3].data)),
        count(static_cast<std::uint32_t>(call.inputs[2].shape[0])),
        deferred(static_cast<DeferredChange*>(call.outputs[1].data)),
        deferred_capacity(static_cast<std::uint64_t>(call.outputs[1].shape[0]) / sizeof(DeferredChange)) {}

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::uint32_t begin = static_cast<std::uint32_t>(group) * per_group;
    ChangeTally own;
    for (std::uint32_t i = begin + lane; i < count && i < begin + per_group; i += platform::group_size) {
      const std::uint32_t place = indices[i] - results.first;
      const DeferredChange change{indices[i], results.before[place], results.after[place]};
      MeasuredChange weight{ChangeDirection::undecided, 0};
      if constexpr (!is_narrow(type)) {
        if (!task.has_widened_result())
          weight = weigh_quickly<type>(task, widen<type>(change.before), widen<type>(change.after), ends[i]);
      }
      if (weight.direction == ChangeDirection::undecided) weight = weigh_closely(task, change, ends[i]);
      if (weight.direction == ChangeDirection::undecided) {
        const std::uint64_t slot = platform::add(&results.tally->undecided, 1);
        if (slot < deferred_capacity) deferred[slot] = change;
      }
      const RecordKey key = key_of(weight.stake == inf ? ~Figure{0} : figure_of(weight.stake), change.index);
      ULPGATE_UNROLL
      for (int direction = 0; direction < decided_directions; ++direction) {
        if (direction != static_cast<int>(weight.direction)) continue;
        ++own.counts[direction];
        own.keys[direction] = key > own.keys[direction] ? key : own.keys[direction];
      }
    }
    ULPGATE_UNROLL
    for (int direction = 0; direction < decided_directions; ++direction) {
      platform::add_together(&results.tally->counts[direction], own.counts[direction]);
      platform::raise_together(&results.tally->keys[direction], own.keys[direction]);
    }
  }
};

template <template <Type> class Body>
ulpgate_status run_on_changes(const ulpgate_call* call, ulpgate_message* message) {
  const Job* job = find_job(*call);
  if (job == nullptr) return refuse_job(message);
  const auto launch = [](const auto& body) {
    platform::launch((body.count + body.per_group - 1) / body.per_group, body);
  };
  const Type type = job->task.signature.result;
  if (type == Type::f32) launch(Body<Type::f32>(*call, *job));
  if (type == Type::f16) launch(Body<Type::f16>(*call, *job));
  if (type == Type::bf16) launch(Body<Type::bf16>(*call, *job));
  if (is_narrow(type)) launch(Body<any_narrow>(*call, *job));
  return platform::finish(message);
}

const abi::KernelRegistration differ_results("differ", run_on_changes<ChangeFinder>);
const abi::KernelRegistration weigh_results("weigh", run_on_changes<ChangeMeasurer>);

}  // namespace
}  // namespace ulpgate::screen
