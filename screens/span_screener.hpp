// Judges a span of outputs on the device, and leaves a ScreenTally (protocol.hpp).
//
// A span is the consecutive inputs of one call of the kernel under test. It is divided among groups of lanes:
// a lane is one thread, and on the host a group has only one. The lanes of a group take neighbouring inputs,
// so that a GPU's reads are coalesced, and one lane's batch is therefore every `group_size`th input.
//
// Each batch takes the cheapest of four ways that can deal with it: as a plateau, by the fast path
// (fast_path.hpp), by the second path (second_path.hpp), or by the slow path, which calls `judge` for each
// output. Only where even `judge` cannot decide, because the enclosure is too wide, is an output deferred:
// listed for the reference to judge on the host. On NVIDIA's GPUs a lane first tries all its batches as one
// streak (streak.hpp).
#pragma once

#include <cstdint>

#include "screens/evaluate.hpp"
#include "screens/fast_path.hpp"
#include "screens/second_path.hpp"
#include "screens/streak.hpp"

namespace ulpgate::screen {

template <Type type>
struct Span {
  Job job;
  FastPathLimits limits;
  SecondPathLimits second_limits;
  const Storage<type>* results;  // from the first that is judged
  std::uint32_t first;           // its input
  std::uint32_t count;
  ScreenTally* tally;
  Deferred* deferred;
  std::uint64_t deferred_capacity;
};

// Records one judgement of the slow path. What is rare, such as a failure or a deferred output, goes straight
// into the shared tally. What every output has is returned, for the lane to add to its own totals. A mismatch
// has no size, and is given the greatest figure so that it ranks above every other failure.
template <Type type>
ULPGATE_DEVICE_COLD LaneTotals record_judgement(const Span<type>& span, std::uint32_t index,
                                                std::uint32_t got, const Judgement& judgement) {
  const Signature& signature = span.job.task.signature;
  ScreenTally& tally = *span.tally;
  LaneTotals summary;
  summary.digest = digest_term(signature, point_at(signature, index), got);
  if (judgement.verdict == Verdict::undecided) {
    const std::uint64_t slot = platform::add(&tally.counts.undecided, 1);
    if (slot < span.deferred_capacity) span.deferred[slot] = {index, got};
    return summary;
  }
  summary.inputs = 1;
  summary.misrounded = judgement.is_misrounded() ? 1 : 0;
  count_exceptions(tally.counts, judgement, [](std::uint64_t& counter) { platform::increment(&counter); });

  const Error& error = judgement.error;
  const bool has_size = error.mismatch == Mismatch::none;
  if (judgement.verdict == Verdict::fail || judgement.verdict == Verdict::known) {
    platform::raise(&tally.keys[judgement.verdict == Verdict::fail ? worst_failure : worst_known],
                    key_of(has_size ? figure_of(error.ulp) : ~Figure{0}, index));
  }
  if (!has_size) {
    summary.mismatch_keys = static_cast<std::uint32_t>(mismatch_key(signature, point_at(signature, index)));
    return summary;
  }
  if (span.job.task.rule.promise.max_rel >= 0) {
    platform::raise(&tally.keys[largest_rel], key_of(figure_of(error.relative), index));
  }
  summary.ulp = key_of(figure_of(error.ulp), index);
  summary.steps = key_of(static_cast<Figure>(error.steps), index);
  summary.absolute = key_of(figure_of(error.absolute), index);
  return summary;
}

// A library that does not check its domain returns a number at billions of inputs where the truth is NaN, and
// the slow path would be far too slow for them. On a plateau they all have the same verdict, so the first is
// judged, and counted for all. That does not hold where flushing is allowed, since the verdict then depends
// on the argument too.
template <Type type>
ULPGATE_DEVICE_COLD bool record_plateau_outside_domain(const Span<type>& span, std::uint32_t first,
                                                       std::uint32_t got, Ends ends, LaneTotals& total) {
  const Task& task = span.job.task;
  if (!is_nan(ends.one) || format_of(type).is_nan(got) || task.rule.promise.allow_ftz) return false;
  const Judgement judgement = ulpgate::detail::judge_between(task, {first}, got, bracket_of(ends));
  record_judgement(span, first, got, judgement);
  count_exceptions(span.tally->counts, judgement,
                   [](std::uint64_t& counter) { platform::add(&counter, platform::batch_size - 1); });
  total.merge({platform::batch_size, platform::batch_size, plateau_digest(first, got)});
  total.mismatch_keys += static_cast<std::uint32_t>(plateau_digest(first, 0));
  return true;
}

// All the lanes of a group call it together.
ULPGATE_DEVICE void add_to_tally(ScreenTally& tally, const LaneTotals& total) {
  platform::add_together(&tally.counts.inputs, total.inputs);
  platform::add_together(&tally.counts.misrounded, total.misrounded);
  platform::add_together(&tally.digest, total.digest);
  platform::add_together(&tally.mismatch_keys, total.mismatch_keys);
  for (int bin = 0; bin < packed_bins; ++bin) {
    platform::add_together(&tally.counts.at_least[first_packed_bin + bin],
                           (total.bins >> (bin * packed_bin_bits)) % (1 << packed_bin_bits));
  }
  platform::raise_together(&tally.keys[largest_ulp], total.ulp);
  platform::raise_together(&tally.keys[most_steps], total.steps);
  platform::raise_together(&tally.keys[largest_abs], total.absolute);
}

template <class Function, Type type, Type argument, bool directed>
struct SpanScreener {
  static constexpr std::uint32_t per_batch = platform::batch_size * platform::group_size;
  static constexpr std::uint32_t per_group = 16 * per_batch;
  static_assert(per_group / platform::group_size < 1 << packed_bin_bits);

  Span<type> span;

  struct FunctionTruth {
    ULPGATE_DEVICE Bracket operator()(const Point& point) const {
      return bracket_of(enclose_one<Function, argument>(
          static_cast<std::uint32_t>(index_of(signature_of<type, argument>(), point))));
    }
  };

  // Most inputs of exp give 0, 1 or infinity. If a function is monotone, and the first and last inputs of a
  // batch have the same enclosure, then the truth of every input between them lies in it too. So two
  // evaluations of the function serve for the whole batch. The outputs are under test and need not be
  // monotone, so every one is still compared.
  ULPGATE_DEVICE bool try_plateau(const Storage<type>* results, std::uint32_t first,
                                  LaneTotals& total) const {
    constexpr std::uint32_t last = per_batch - platform::group_size;
    if (results[0] != results[last]) return false;
    const Ends ends = enclose_one<Function, argument>(first);
    const Ends far_ends = enclose_one<Function, argument>(first + last);
    if (bit_cast<Bits>(ends.one) != bit_cast<Bits>(far_ends.one) ||
        bit_cast<Bits>(ends.other) != bit_cast<Bits>(far_ends.other)) {
      return false;
    }
    std::uint32_t differences = 0;
    for (std::size_t k = 0; k < platform::batch_size; ++k)
      differences |= results[k * platform::group_size] ^ results[0];
    return differences == 0 &&
           (try_fast_path_on_plateau<type, directed>(span.limits, first, results[0], ends, total) ||
            record_plateau_outside_domain(span, first, results[0], ends, total));
  }

  // Failures come in long runs, so the fast path is not tried on the batch after one.
  ULPGATE_DEVICE BatchOutcome try_batch(std::uint32_t start, BatchOutcome previous, LaneTotals& total,
                                        SecondPathTotals& second) const {
    const Storage<type>* results = span.results + start;
    const std::uint32_t first = span.first + start;
    // A GPU's batches are too short to gain by it.
    if constexpr (Function::monotone && platform::group_size == 1) {
      if (try_plateau(results, first, total)) return BatchOutcome::accepted;
    }
    Batch<std::uint32_t> got;
    ULPGATE_UNROLL
    for (std::size_t k = 0; k < platform::batch_size; ++k) got[k] = results[k * platform::group_size];
    Batch<double> one;
    Batch<double> other;
    enclose_batch<Function, argument>(first, one, other);
    if (previous != BatchOutcome::has_failures &&
        try_fast_path<type, directed>(span.limits, first, got, one, other, total)) {
      return BatchOutcome::accepted;
    }
    return directed ? BatchOutcome::declined
                    : try_second_path<type>(span.second_limits, first, got, one, other, true, second);
  }

  ULPGATE_DEVICE_COLD LaneTotals take_slow_path(std::uint32_t start) const {
    LaneTotals summary;
    for (std::uint32_t i = start; i < span.count && i < start + per_batch; i += platform::group_size) {
      const std::uint32_t index = span.first + i;
      const std::uint32_t got = span.results[i];
      summary.merge(record_judgement(
          span, index, got,
          judge(span.job.task, point_at(signature_of<type, argument>(), index), got, FunctionTruth{})));
    }
    return summary;
  }

#if ULPGATE_SCREEN_STREAKS
  // Adds nothing to the tally unless the streaks of all the warp's lanes hold.
  ULPGATE_DEVICE bool try_streak(std::uint32_t start) const {
    Streak<type> streak(span.first + start);
    bool holds = true;
    for (std::uint32_t batch = start; holds && batch < start + per_group; batch += per_batch) {
      const Storage<type>* results = span.results + batch;
      Batch<std::uint32_t> got;
      ULPGATE_UNROLL
      for (std::size_t k = 0; k < platform::batch_size; ++k) got[k] = results[k * platform::group_size];
      Batch<double> one;
      Batch<double> other;
      enclose_batch<Function, argument>(span.first + batch, one, other);
      holds = !platform::any_lane(!streak.add(span.limits, span.first + batch, got, one, other));
    }
    if (holds) add_to_tally(*span.tally, streak.totals());
    return holds;
  }
#endif

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::uint32_t begin = static_cast<std::uint32_t>(group) * per_group;
    const std::uint32_t end = std::min(begin + per_group, span.count);
#if ULPGATE_SCREEN_STREAKS
    if constexpr (!directed && !is_narrow(type)) {
      if (end - begin == per_group && try_streak(begin + lane)) return;
    }
#endif
    LaneTotals total;
    SecondPathTotals second;
    BatchOutcome outcome = BatchOutcome::accepted;
    for (std::uint32_t batch = begin; batch < end; batch += per_batch) {
      outcome =
          batch + per_batch > end ? BatchOutcome::declined : try_batch(batch + lane, outcome, total, second);
      if (outcome == BatchOutcome::declined) total.merge(take_slow_path(batch + lane));
    }
    finish_second_path<type>(*span.tally, second, total);
    add_to_tally(*span.tally, total);
  }

  static void launch(const Span<type>& span) {
    platform::launch((span.count + per_group - 1) / per_group, SpanScreener{span});
  }
};

// Runs after SpanScreener, when the records are final. A key names only an input, so this fetches the output
// there for the reference to judge. It also counts the guard elements, on both sides of the results, that
// were overwritten.
template <Type type>
struct SpanOutputFetcher {
  Span<type> span;

  ULPGATE_DEVICE void operator()(std::int64_t /*group*/, int lane) const {
    ScreenTally& tally = *span.tally;
    for (int kind = lane; kind < record_kinds; kind += platform::group_size) {
      const RecordKey key = tally.keys[kind];
      if (key != 0) tally.outputs[kind] = span.results[index_in(key, span.first) - span.first];
    }
    if (!span.job.results_have_guards) return;
    const Bits intact = guard_value(is_narrow(type) ? span.job.task.signature.result : type);
    for (std::int64_t i = lane; i < guard_length; i += platform::group_size) {
      if (span.results[-1 - i - span.job.unjudged_before] != intact) platform::add(&tally.broken_guards, 1);
      if (span.results[span.count + span.job.unjudged_after + i] != intact)
        platform::add(&tally.broken_guards, 1);
    }
  }
};

}  // namespace ulpgate::screen
