#include "harness/changes/counter.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <numeric>

namespace ulpgate::harness {
namespace {

// Has the reference judge outputs that the screen compared.
std::vector<Both<KeptOutput>> judged_outputs_for(const Case& subject,
                                                 const std::vector<screen::DeferredChange>& changes) {
  std::vector<Both<KeptOutput>> answers(changes.size());
  tbb::parallel_for(std::size_t{0}, changes.size(), [&](std::size_t i) {
    JudgedOutput judged;
    judged.point = point_at(subject.signature, changes[i].index);
    judged.truth = subject.truth_at(judged.point);
    const auto answer = [&](Bits got) {
      judge_output(subject, {}, got, judged);
      return KeptOutput{judged.judgement, {got}, 1};
    };
    answers[i] = {answer(changes[i].before), answer(changes[i].after)};
  });
  return answers;
}

}  // namespace

reports::Changes ChangeCounter::in_samples(const Case& subject, const Request& given,
                                           bool only_newly_over_limit) {
  Request request;
  request.effort = given.effort;
  request.seed = given.seed;
  if (only_newly_over_limit) request.budget = given.budget;
  const auto is_over = [](const KeptOutput& output) {
    return output.judgement.verdict == Verdict::fail || output.judgement.verdict == Verdict::known;
  };
  const OutputsByInput before = runners_[0].outputs_by_input(subject, request);
  const OutputsByInput after = runners_[1].outputs_by_input(subject, request);
  const auto point = &OutputsByInput::value_type::first;
  if (after.empty() || !std::ranges::equal(before, after, {}, point, point))
    throw Refusal("the two did not answer for the same inputs", ULPGATE_FAULT);
  ChangeCollector collector(subject);
  for (auto old = before.begin(), now = after.begin(); now != after.end(); ++old, ++now) {
    if (only_newly_over_limit && (is_over(old->second) || !is_over(now->second))) continue;
    if (old->second.digest != now->second.digest) collector.add(now->first, old->second, now->second, 1);
  }
  return collector.conclude(runners_[1], after.size());
}

std::vector<CellChanges> ChangeCounter::sweep(const Case& subject, const std::vector<std::size_t>& cells) {
  const auto kernel_and_screen = [&](const Backend* backend) {
    const Kernel* kernel = backend->find(subject.kernel);
    const std::optional<Screen> screen = find_screen(*backend, subject);
    if (kernel == nullptr || !screen) throw Refusal("one of the two cannot sweep it", ULPGATE_FAULT);
    return std::pair(*kernel, *screen);
  };
  const std::pair before = kernel_and_screen(backends_[0]);
  const std::pair after = kernel_and_screen(backends_[1]);
  const Both<Kernel> kernels{before.first, after.first};
  const Both<Screen> screens{before.second, after.second};
  const std::size_t wanted = stream_count(*backends_[ChangeStream::comparing_side(backends_)]);
  while (streams_.size() < wanted) streams_.emplace_back(backends_);

  const CellTable table(subject.signature);
  std::vector<std::uint32_t> firsts;
  for (std::uint64_t first = 0; first < Stretch{}.end; first += screen::cell_mask + 1) {
    if (std::ranges::binary_search(cells, table.cell_of(point_at(subject.signature, first))))
      firsts.push_back(first);
  }
  std::vector<CellChanges> found(firsts.size());
  std::atomic<std::size_t> next = 0;
  std::atomic<std::uint64_t> undecided = 0;
  tbb::parallel_for(std::size_t{0}, streams_.size(), [&](std::size_t stream) {
    for (std::size_t i = next++; i < firsts.size() && !tbb::is_current_task_group_canceling(); i = next++) {
      found[i] = streams_[stream].sweep(kernels, screens, subject.task({}), firsts[i]);
      if ((undecided += found[i].tally.undecided) > most_deferred)
        found[i].deferred = std::vector<screen::DeferredChange>();
    }
  });
  // With too many deferred changes, none is kept, since which of them were listed would depend on the timing
  // of the threads.
  if (undecided > most_deferred) {
    for (CellChanges& cell : found) cell.deferred.clear();
  }
  return found;
}

std::vector<CellChanges> ChangeCounter::sweep_within_memory(const Case& subject,
                                                            const std::vector<std::size_t>& cells) {
  for (;;) {
    try {
      return sweep(subject, cells);
    } catch (const Refusal& refusal) {
      if (!backends_[ChangeStream::comparing_side(backends_)]->shorten_chunks_for(refusal)) throw;
      streams_.clear();
    }
  }
}

reports::Changes ChangeCounter::in_cells(const Case& subject, const std::vector<std::size_t>& cells) {
  ChangeCollector collector(subject);
  std::vector<screen::DeferredChange> asked;
  std::vector<ChangeDirection> claims;  // undecided for what the screen deferred
  for (const CellChanges& cell : sweep_within_memory(subject, cells)) {
    const screen::ChangeTally& tally = cell.tally;
    if (std::reduce(tally.counts.begin(), tally.counts.end()) + tally.undecided != tally.changed)
      throw FailedAudit("it did not weigh every output that changed");
    for (std::size_t direction = 0; direction < decided_directions; ++direction) {
      collector.add_count(static_cast<ChangeDirection>(direction), tally.counts[direction]);
      if (tally.keys[direction] == 0) continue;
      asked.push_back(cell.records[direction]);
      claims.push_back(static_cast<ChangeDirection>(direction));
    }
    collector.add_count(ChangeDirection::undecided, tally.undecided - cell.deferred.size());
    asked.insert(asked.end(), cell.deferred.begin(), cell.deferred.end());
    claims.resize(asked.size(), ChangeDirection::undecided);
  }

  const std::vector<Both<KeptOutput>> answers = judged_outputs_for(subject, asked);
  for (std::size_t i = 0; i < asked.size(); ++i) {
    const Point point = point_at(subject.signature, asked[i].index);
    const bool deferred = claims[i] == ChangeDirection::undecided;
    if (collector.add(point, answers[i][0], answers[i][1], deferred ? 1 : 0) != claims[i] && !deferred) {
      throw FailedAudit(fmt::format("the reference does not confirm which result is nearer at {}",
                                    point_text(subject.signature, point)));
    }
  }
  return collector.conclude(runners_[1], Stretch{}.end);
}

}  // namespace ulpgate::harness
