#include "harness/tensor/compare_outputs.hpp"

#include <fmt/format.h>

#include <atomic>
#include <memory>

#include "harness/compare/conclusion.hpp"
#include "harness/mutation/past_limit.hpp"
#include "harness/tensor/bound.hpp"
#include "harness/tensor/encoding.hpp"
#include "numbers/names.hpp"
#include "references/values.hpp"
#include "screens/poison.hpp"

namespace ulpgate::harness::tensor {
namespace {

using references::Folded;

struct TensorOutput {
  std::int64_t offset = 0;
  Bits got = 0;
  Folded truth;
  Error error;
  double bound = 0;
  Verdict verdict = Verdict::within;
};

// All NaNs are one value, and so are the zeros, whose sign depends on the order.
template <class Coder>
Bits output_digest(std::int64_t offset, Bits got) {
  constexpr Format format = Coder::format;
  return scramble(offset * 0x9e3779b97f4a7c15ULL + (format.is_nan(got)    ? format.quiet_nan()
                                                    : format.is_zero(got) ? 0
                                                                          : got));
}

// Calls take(begin, words) for pieces of the outputs, on all cores.
template <class Word, class Take>
void download_in_pieces(const DeviceOperands& on_device, std::int64_t count, std::int64_t piece,
                        const Take& take) {
  in_pieces(count, piece, [&](std::int64_t begin, std::int64_t end) {
    const auto words = std::make_unique_for_overwrite<Word[]>(end - begin);
    on_device.download(words.get(), begin, end);
    take(begin, std::span<const Word>(words.get(), end - begin));
  });
}

// What some of a call's outputs came to.
struct PartialFindings {
  CallFindings findings;
  std::optional<TensorOutput> failed;
  std::optional<TensorOutput> excused;
  std::optional<TensorOutput> worst;
};

// Judges the outputs of one call, one at a time.
//
// The verdict comes from `verdict_on`, as a pointwise function's does, but here each output has a limit of
// its own. If the budget declares an arithmetic, that limit is the bound for this output's terms
// (`promised_`), and a known failure may declare a weaker arithmetic in the same way (`ceiling_`). A budget
// may also give an ordinary limit, such as `max_ulp`. That applies only to the bounded check's data in which
// nothing cancels (`held_to_limit_`), since after cancellation a sound kernel can be any number of ulps off.
//
// For a long sum in a narrow type, the bound can be as large as the sum of the terms' magnitudes, so that
// even a result of 0 would meet it. Such a bound is "vacuous". An output that meets it is counted as
// unbounded, so that it cannot earn the case a `pass`.
template <class Coder>
class OutputComparer {
 public:
  static constexpr Format format = Coder::format;

  OutputComparer(const Problem& problem, const BudgetEntries& terms, const Trial& trial, double peak)
      : terms_(terms), trial_(trial) {
    for (const auto& [entry, bound] :
         {std::pair(&terms.promise, &promised_), std::pair(&terms.ceiling, &ceiling_)}) {
      if (entry->arithmetic.is_declared())
        *bound = bound_for(entry->arithmetic, format, problem, trial, peak);
    }
    // A limit in ulps could hide a lost term, so under one the exact check stays exact.
    if (!promised_ && terms.promise.limit.is_bounded() && trial.check == TrialKind::exact)
      promised_ = bound_for({format.precision}, format, problem, trial, peak);
    held_to_limit_ = terms.promise.limit.is_bounded() && !trial.cancels && trial.check == TrialKind::bounded;
    divides_ = problem.fold.combine == Combine::mean;
    has_meaningful_size_ = trial.check == TrialKind::bounded && !problem.compares();
  }

  typename Coder::Word past_bound(typename Coder::Word got, const Folded& truth) const {
    if (!promised_ || trial_.check != TrialKind::exact || promised_->at(truth, true) == 0) return got;
    const Rule rule{{.max_abs = promised_->at(truth, false)}, terms_.ceiling.limit};
    return static_cast<typename Coder::Word>(just_past_limit(rule, format, truth.exact(), 0).value_or(got));
  }

  void take(std::int64_t offset, typename Coder::Word got, const Folded& truth,
            PartialFindings& share) const {
    CallFindings& findings = share.findings;
    findings.digest += output_digest<Coder>(offset, got);
    const bool vacuous =
        promised_ && has_meaningful_size_ && truth.size > 0 && promised_->at(truth, false) >= truth.size;
    findings.vacuous += vacuous ? 1 : 0;
    const bool unbounded = vacuous || (!promised_ && !held_to_limit_);
    findings.tally.unbounded += unbounded ? 1 : 0;
    if (!unbounded && promised_ && has_meaningful_size_ && !findings.bound_share) findings.bound_share = 0;
    if ((Coder::decode(got) == truth.head && truth.tail == 0) ||
        (trial_.has_infinite_sums && format.is_nan(got) && got != Coder::guard)) [[likely]] {
      ++findings.tally.counts.inputs;
      return;
    }
    take_inexact({offset, got, truth, {}}, unbounded, share);
  }

 private:
  // For an output that is not exactly the truth. Only the bounded check adds to the largest errors, because
  // the data of the other checks are contrived, and a probe is meant to lose bits.
  [[gnu::noinline]] void take_inexact(TensorOutput output, bool unbounded, PartialFindings& share) const {
    const Exact exact = output.truth.exact();
    const Bits expected = round_to(format, exact);
    output.error = error_of(output.got, exact, expected);
    const bool is_representable = output.truth.tail == 0 && Coder::decode(expected) == output.truth.head;
    output.bound =
        promised_ && is_finite(output.truth.head) ? promised_->at(output.truth, is_representable) : 0;
    const Judgement judgement = verdict_on(rule_for(output, is_representable), output.error,
                                           {0, Coder::decode(output.got), Coder::decode(expected)});
    output.verdict =
        unbounded && judgement.verdict == Verdict::within ? Verdict::unbounded : judgement.verdict;
    output.error = judgement.error;

    CallFindings& findings = share.findings;
    Error& largest = findings.tally.largest;
    const Error& error = output.error;
    const bool mismatched = error.mismatch != Mismatch::none;
    if (is_representable || divides_)
      findings.largest_loss = std::max(findings.largest_loss, mismatched ? inf : error.absolute);
    findings.tally.count(judgement);
    if (output.verdict >= Verdict::allowed) {
      std::optional<TensorOutput>& first = output.verdict == Verdict::fail ? share.failed : share.excused;
      if (!first) first = output;
    }
    if (mismatched || trial_.check != TrialKind::bounded) return;
    largest.absolute = std::max(largest.absolute, error.absolute);
    if (findings.bound_share && !unbounded && output.bound > 0)
      findings.bound_share =
          std::max(*findings.bound_share, std::min(error.absolute / output.bound, largest_figure));
    if (trial_.cancels) return;
    largest.steps = std::max(largest.steps, error.steps);
    if (error.ulp <= largest.ulp) return;
    largest.ulp = largest.nearby_ulp = error.ulp;
    share.worst = output;
  }

  // The data leave room for every partial result, so an infinity is never a large rounding error.
  static Error error_of(Bits got, const Exact& exact, Bits expected) {
    if (got == Coder::guard) return {Mismatch::unwritten};
    if (format.is_infinite(got) && !is_nan(exact.head) && got != expected) return {Mismatch::infinity};
    return measure(format, format.is_zero(got) && format.is_zero(expected) ? expected : got, exact, expected);
  }

  // A declared arithmetic gives each output an absolute limit of its own. Where that is 0, the bits must
  // match.
  Rule rule_for(const TensorOutput& output, bool is_representable) const {
    Rule rule{held_to_limit_ ? terms_.promise.limit : Limit{}, terms_.ceiling.limit};
    rule.promise.allowed_mismatches = terms_.promise.limit.allowed_mismatches;
    rule.promise.bit_exact |= promised_ && output.bound == 0;
    if (promised_) rule.promise.max_abs = std::max(rule.promise.max_abs, output.bound);
    if (ceiling_)
      rule.ceiling.max_abs = std::max(rule.ceiling.max_abs, ceiling_->at(output.truth, is_representable));
    return rule;
  }

  const BudgetEntries& terms_;
  const Trial& trial_;
  std::optional<Bound> promised_;
  std::optional<Bound> ceiling_;
  bool held_to_limit_;
  bool divides_;
  bool has_meaningful_size_;
};

reports::Sample sample_of(const TensorOutput& output, const Problem& problem, Type type, const Trial& trial) {
  constexpr std::array check_names{"exact", "bounded", "probed"};
  const Exact exact = output.truth.exact();
  reports::Sample sample;
  for (const std::int64_t coordinate : problem.output.coordinates_of(output.offset))
    sample.args.push_back(std::to_string(coordinate));
  sample.eval_args = sample.args;
  sample.got = value_text(type, output.got);
  sample.expected = value_text(type, round_to(format_of(type), exact));
  sample.exact = decimal_text(exact);
  sample.verdict = verdict_names.at(static_cast<std::size_t>(output.verdict));
  if (output.error.mismatch != Mismatch::none) sample.mismatch = name_of(output.error.mismatch);
  sample.ulp = output.error.ulp;
  sample.steps = output.error.steps;
  sample.absolute = output.error.absolute;
  sample.check = fmt::format("{} check of {}, with {}", check_names.at(static_cast<std::size_t>(trial.check)),
                             problem.text, trial.data);
  sample.bound = std::min(output.bound, largest_figure);
  return sample;
}

CallFindings summed(std::vector<PartialFindings>& shares, const Problem& problem, Type type,
                    const Trial& trial) {
  CallFindings total;
  PartialFindings shown;
  for (PartialFindings& share : shares) {
    CallFindings& more = share.findings;
    if (!shown.failed) shown.failed = share.failed;
    if (!shown.excused) shown.excused = share.excused;
    if (more.tally.largest.ulp > total.tally.largest.ulp) shown.worst = share.worst;
    total.tally.merge(more.tally);
    total.bound_share = std::max(total.bound_share, more.bound_share);
    total.vacuous += more.vacuous;
    total.largest_loss = std::max(total.largest_loss, more.largest_loss);
    total.digest += more.digest;
  }
  for (const std::optional<TensorOutput>& output : {shown.failed, shown.excused, shown.worst}) {
    if (output) total.tally.worst.push_back(sample_of(*output, problem, type, trial));
  }
  return total;
}

}  // namespace

CallFindings judge_call(const DeviceOperands& on_device, const Problem& problem, Type type,
                        const BudgetEntries& terms, const Trial& trial) {
  // Outputs whose truth is computed together, and that are downloaded together.
  constexpr std::int64_t block = 256;
  const std::int64_t piece = block * std::clamp<std::int64_t>((1 << 13) / (problem.terms() + 8), 1, 256);
  const std::int64_t count = problem.output.size();
  std::vector<PartialFindings> shares((count + piece - 1) / piece);
  with_encoding(type, [&]<class Coder>(Coder) {
    const OutputComparer<Coder> comparer(problem, terms, trial,
                                         on_device.lead().peak * on_device.other().peak);
    download_in_pieces<typename Coder::Word>(on_device, count, piece, [&](std::int64_t begin, auto words) {
      PartialFindings share;
      std::array<Folded, block> truths;
      for (std::int64_t first = 0; first < std::ssize(words); first += block) {
        const std::int64_t length = std::min(block, std::ssize(words) - first);
        fold(problem.fold, on_device.lead().grid, on_device.other().grid, begin + first,
             std::span(truths).first(length));
        const bool pushes = terms.push_past_bound && begin + first == 0;
        comparer.take(begin + first, pushes ? comparer.past_bound(words[0], truths[0]) : words[first],
                      truths[0], share);
        for (std::int64_t i = 1; i < length; ++i)
          comparer.take(begin + first + i, words[first + i], truths[i], share);
      }
      shares[begin / piece] = share;
    });
  });
  return summed(shares, problem, type, trial);
}

CallFindings judge_alone(Bits got, const Folded& truth, const Problem& problem, Type type,
                         const BudgetEntries& terms, const Trial& trial) {
  std::vector<PartialFindings> shares(1);
  with_encoding(type, [&]<class Coder>(Coder) {
    OutputComparer<Coder>(problem, terms, trial, 1)
        .take(0, static_cast<typename Coder::Word>(got), truth, shares.front());
  });
  return summed(shares, problem, type, trial);
}

Bits digest_of_outputs(const DeviceOperands& on_device, const Problem& problem, Type type) {
  std::atomic<Bits> total = 0;
  with_encoding(type, [&]<class Coder>(Coder) {
    download_in_pieces<typename Coder::Word>(on_device, problem.output.size(), 1 << 17,
                                             [&](std::int64_t offset, auto words) {
                                               Bits digest = 0;
                                               for (const Bits word : words)
                                                 digest += output_digest<Coder>(offset++, word);
                                               total += digest;
                                             });
  });
  return total;
}

void add_to(Tally& total, const Tally& more) {
  constexpr std::ptrdiff_t kept_of_each = 3;
  for (const reports::Sample& sample : more.worst) {
    const auto is_alike = [&](const reports::Sample& other) { return other.verdict == sample.verdict; };
    const auto is_the_same = [&](const reports::Sample& other) {
      return other.check == sample.check && other.args == sample.args;
    };
    if (sample.verdict != "within" && sample.verdict != "unbounded") {
      if (std::ranges::count_if(total.worst, is_alike) < kept_of_each &&
          std::ranges::none_of(total.worst, is_the_same))
        total.worst.insert(
            sample.verdict == "fail" ? std::ranges::find_if_not(total.worst, is_alike) : total.worst.end(),
            sample);
    } else if (sample.ulp > total.largest.ulp) {
      std::erase_if(total.worst, [](const reports::Sample& other) {
        return other.verdict == "within" || other.verdict == "unbounded";
      });
      total.worst.push_back(sample);
    }
  }

  total.merge(more);
}

}  // namespace ulpgate::harness::tensor
