// The screen for users' formulas. It is built once, with the others; a formula reaches it as a Program.
#include "screens/formula/machine.hpp"
#include "screens/formula/verdict.hpp"
#include "screens/rows.hpp"

#if !ULPGATE_PLATFORM_GPU
#include "screens/formula/block_truth.hpp"
#include "screens/formula/steady_batch.hpp"
#endif
#if ULPGATE_HAS_LANES
#include "screens/formula/batch_machine.hpp"
#endif

namespace ulpgate::screen::formula {
namespace {

struct ArgumentPair {
  double x;
  double y;
};

template <Type type>
ULPGATE_DEVICE ArgumentPair arguments_of(std::uint32_t index) {
  return {first_argument<type>(index), second_argument<type>(index)};
}

ULPGATE_DEVICE ArgumentPair arguments_at(Type type, std::uint32_t index) {
  if (type == Type::f32) return arguments_of<Type::f32>(index);
  return type == Type::f16 ? arguments_of<Type::f16>(index) : arguments_of<Type::bf16>(index);
}

ULPGATE_DEVICE ScalarAnswer run_one_form(const Program& program, int start, Sign sign, std::uint32_t index) {
  const ArgumentPair arguments = arguments_at(program.argument, index);
  return first_lane(run_form(program, start, sign, arguments.x, arguments.y));
}

ULPGATE_DEVICE ScalarAnswer run_restated(const Program& program, std::uint32_t index) {
  if (program.restated_start == 0) return {{-inf, inf}, AnswerKind::undecided};
  return run_one_form(program, program.restated_start, Sign::open, index);
}

ULPGATE_DEVICE ScalarAnswer run_one(const Program& program, std::uint32_t index) {
  const ScalarAnswer written = run_one_form(program, 0, Sign::open, index);
  return written.kind == AnswerKind::undecided ? run_restated(program, index) : written;
}

// For an input whose value depends on the sign of a computed zero: the value that is nearer to the output.
ULPGATE_DEVICE_COLD ScalarAnswer run_with_both_signs(const Program& program, std::uint32_t index,
                                                     Format format, std::uint32_t got) {
  const ScalarAnswer positive = run_one_form(program, 0, Sign::positive, index);
  const ScalarAnswer negative = run_one_form(program, 0, Sign::negative, index);
  if (positive.kind == AnswerKind::no_value || negative.kind == AnswerKind::no_value)
    return {{inf, -inf}, AnswerKind::no_value};
  if (!has_value(positive.kind) || !has_value(negative.kind)) return {{-inf, inf}, AnswerKind::undecided};
  const bool negative_is_nearer = remoteness(format, got, ulpgate::exactly(negative.ends.one)) <
                                  remoteness(format, got, ulpgate::exactly(positive.ends.one));
  return negative_is_nearer ? negative : positive;
}

ULPGATE_DEVICE FormulaTruth formula_truth_of(const ScalarAnswer& single) {
  Bracket truth = bracket_of(single.ends);
  // Two ends that are one odd double still stand for a whole gap.
  if (single.ends.one == single.ends.other) truth.other = detail::outermost(single.ends.other, 0);
  return {truth, single.kind != AnswerKind::no_value, single.kind == AnswerKind::stated};
}

// For the inputs first, first + group_size, ...
struct Truths {
  Batch<double> one;
  Batch<double> other;
  Batch<AnswerKind> kinds;

  ULPGATE_DEVICE void set(std::uint32_t k, const ScalarAnswer& single) {
    one[k] = single.ends.one;
    other[k] = single.ends.other;
    kinds[k] = single.kind;
  }

  ULPGATE_DEVICE void compute(const Program& program, std::uint32_t first) {
#if ULPGATE_HAS_LANES
    Batch<double> x;
    Batch<double> y;
    for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
      const ArgumentPair arguments = arguments_at(program.argument, first + k);
      x[k] = arguments.x;
      y[k] = arguments.y;
    }
    const auto keep = [&](int vector, const ProgramAnswer& answer) {
      const int k = vector * Lanes::count;
      answer.enclosure.one.store(&one[k]);
      answer.enclosure.other.store(&other[k]);
      std::fill_n(&kinds[k], Lanes::count, answer.kind);
    };
    for_each_vector(run_batch(program, x, y, keep), [&](int vector) {
      const std::uint32_t k = vector * Lanes::count;
      const auto run_from = [&](int start) {
        keep(vector, run_form(program, start, Sign::open, Lanes::load(&x[k]), Lanes::load(&y[k])));
      };
      Lanes::diverged = false;
      run_from(0);
      if (kinds[k] == AnswerKind::undecided && program.restated_start != 0) run_from(program.restated_start);
      const bool diverged = Lanes::diverged;
      for (std::uint32_t i = k; diverged && i < k + Lanes::count; ++i) set(i, run_one(program, first + i));
    });
#else
    ULPGATE_UNROLL
    for (std::uint32_t k = 0; k < platform::batch_size; ++k)
      set(k, run_one(program, first + k * platform::group_size));
#endif
  }
};

ULPGATE_DEVICE bool straddles_output(double output, Ends ends) {
  const std::uint32_t differences = high_word(ends.one) ^ high_word(ends.other);
  const bool same_sign = ((differences | (high_word(ends.one) ^ high_word(output))) >> 31) == 0;
  const double size = magnitude(output);
  const double inner = magnitude(ends.one);
  const double outer = magnitude(ends.other);
  return same_sign & ((differences >> 20) != 0) & (inner <= size) & (size <= outer);
}

// Where the ends lie on both sides of an output that is a power of two, they have two units of error. This
// gives one value that is as far off as either, in the smaller unit. It can only show that a limit is met.
ULPGATE_DEVICE Ends around_output(double output, Ends ends) {
  const bool straddles = straddles_output(output, ends);
  const double farthest = output - 2 * (ends.other - ends.one);
  return {straddles ? farthest : ends.one, straddles ? farthest : ends.other};
}

struct ProgramTruth {
  const Program& program;
  const Signature& signature;
  std::uint32_t got;

  ULPGATE_DEVICE FormulaTruth operator()(const Point& point) const {
    const auto index = static_cast<std::uint32_t>(index_of(signature, point));
    const ScalarAnswer single = run_one(program, index);
    if (single.kind != AnswerKind::open_sign) return formula_truth_of(single);
    return formula_truth_of(run_with_both_signs(program, index, format_of(signature.result), got));
  }
};

ULPGATE_DEVICE_COLD Judgement judge_between_ends(const Program& program, const Task& task, const Point& point,
                                                 std::uint32_t got, ScalarAnswer own) {
  return judge_by_formula(task, point, got, formula_truth_of(own),
                          ProgramTruth{program, task.signature, got});
}

// For a value that lies in one of two parts. It is decided if they agree, and has the larger error.
ULPGATE_DEVICE_COLD Judgement judge_two_parts(const Program& program, const Task& task, const Point& point,
                                              std::uint32_t got, ScalarAnswer first, ScalarAnswer second) {
  const Judgement one = judge_between_ends(program, task, point, got, first);
  const Judgement other = judge_between_ends(program, task, point, got, second);
  if (one.verdict != other.verdict || one.error.steps != other.error.steps ||
      one.error.mismatch != other.error.mismatch) {
    return {};
  }
  return one.error.ulp >= other.error.ulp ? one : other;
}

// For a value of unknown sign that is far under an ulp. An output of zero lies between the ends, so they
// cannot show that it is wrong.
ULPGATE_DEVICE Judgement judge_around_zero(const Program& program, const Task& task, const Point& point,
                                           std::uint32_t got, ScalarAnswer own) {
  const Judgement judgement =
      judge_two_parts(program, task, point, got, {{own.ends.one, own.ends.one}, own.kind},
                      {{own.ends.other, own.ends.other}, own.kind});
  const bool is_zero = format_of(task.signature.result).is_zero(got);
  return is_zero && !ulpgate::detail::is_accepted(judgement.verdict) ? Judgement{} : judgement;
}

// For ends on both sides of a power of two, where the ulp doubles. If the value is on the outer side, the
// error given is twice the true one, so this is a last resort.
ULPGATE_DEVICE Judgement judge_across_binades(const Program& program, const Task& task, std::uint32_t index,
                                              std::uint32_t got, ScalarAnswer own) {
  constexpr int fraction_bits = 52;
  const Bits outer_binade = bit_cast<Bits>(own.ends.other) >> fraction_bits;
  if (!has_value(own.kind) || (bit_cast<Bits>(own.ends.one) >> fraction_bits) + 1 != outer_binade) return {};
  const Bits power = outer_binade << fraction_bits;
  return judge_two_parts(program, task, point_at(task.signature, index), got,
                         {{own.ends.one, bit_cast<double>(power - 1)}, own.kind},
                         {{bit_cast<double>(power), own.ends.other}, own.kind});
}

ULPGATE_DEVICE_COLD Judgement judge_enclosed(const Program& program, const Task& task, std::uint32_t index,
                                             std::uint32_t got, ScalarAnswer own) {
  if (own.kind == AnswerKind::undecided) return {};
  const Point point = point_at(task.signature, index);
  if (own.ends.one < 0 && own.ends.other > 0) return judge_around_zero(program, task, point, got, own);
  const Ends farthest = around_output(decode(task.signature.result, got), own.ends);
  if (farthest.one == farthest.other && own.ends.one != own.ends.other) {
    const Judgement judgement = ulpgate::detail::judge_between(task, point, got, bracket_of(farthest));
    return ulpgate::detail::is_accepted(judgement.verdict) ? judgement : Judgement{};
  }
  return judge_between_ends(program, task, point, got, own);
}

template <Type type>
struct FormulaScreener {
  static constexpr std::uint32_t per_batch = platform::batch_size * platform::group_size;
  static constexpr std::uint32_t per_group = 16 * per_batch;

  Span<type> span;
  Program program;

  ULPGATE_DEVICE Format format() const { return is_narrow(type) ? span.limits.format : format_of(type); }

  ULPGATE_DEVICE void leave_out(std::uint32_t index, std::uint32_t got, LaneTotals& total,
                                std::uint32_t& left_out) const {
    ++left_out;
    total.digest += narrow_digest_term(
        index, is_narrow(type) ? narrow_without_payload(format(), got) : without_payload<type>(got));
  }

  // Where the output is a zero, and the truth rounds to a zero of which the formula states no sign, this
  // gives the ends the output's sign.
  ULPGATE_DEVICE Ends with_sign_waived(std::uint32_t got, Ends ends, AnswerKind kind) const {
    const Format format = this->format();
    const double rounds_to_zero = format.has_sign() ? power_of_two(format.emin() - format.precision) : -1;
    const double size = std::max(magnitude(ends.one), magnitude(ends.other));
    const bool has_no_sign = kind == AnswerKind::value;
    const bool waives = is_zero(got) & has_no_sign & (size <= rounds_to_zero);
    const double side = got == 0 ? 1 : -1;
    return {waives ? magnitude(ends.one) * side : ends.one,
            waives ? magnitude(ends.other) * side : ends.other};
  }

  ULPGATE_DEVICE bool is_zero(std::uint32_t got) const {
    const Format format = this->format();
    return (got & ~static_cast<std::uint32_t>(format.has_minus_zero() ? format.sign_bit() : 0)) == 0;
  }

  // False if no output is zero, and each enclosure has one sign and one exponent. The formula then has a
  // value at every input, and `try_batch` would change no end.
  ULPGATE_DEVICE bool may_need_other_ends(const Batch<std::uint32_t>& got, const Truths& truths) const {
    std::uint32_t zeros = 0;
    for (const std::uint32_t each : got) zeros |= is_zero(each) ? 1 : 0;
    Bits differences = 0;
    for (std::size_t k = 0; k < platform::batch_size; ++k)
      differences |= bit_cast<Bits>(truths.one[k]) ^ bit_cast<Bits>(truths.other[k]);
    return zeros != 0 || (differences >> 52) != 0;
  }

  // Ends that were moved to the output, or folded from both sides of zero, no longer enclose the truth.
  ULPGATE_DEVICE bool has_stand_ins(const Batch<std::uint32_t>& got, const Truths& truths) const {
    std::uint32_t stand_ins = 0;
    ULPGATE_UNROLL
    for (std::size_t k = 0; k < platform::batch_size; ++k) {
      const Ends ends{truths.one[k], truths.other[k]};
      const bool has_both_signs = ((high_word(ends.one) ^ high_word(ends.other)) >> 31) != 0;
      const bool was_moved = straddles_output(widen<type>(got[k]), ends);
      stand_ins |= (has_both_signs | was_moved) ? 1 : 0;
    }
    return stand_ins != 0;
  }

  // `may_fail()` is asked only for the second path.
  template <class MayFail>
  ULPGATE_DEVICE BatchOutcome try_quick_paths(std::uint32_t start, const Batch<std::uint32_t>& got,
                                              const Batch<double>& ones, const Batch<double>& others,
                                              BatchOutcome previous, LaneTotals& total,
                                              SecondPathTotals& second, const MayFail& may_fail) const {
    const std::uint32_t first = span.first + start;
    if (previous != BatchOutcome::has_failures &&
        try_fast_path<type, false>(span.limits, first, got, ones, others, total))
      return BatchOutcome::accepted;
    if constexpr (is_narrow(type)) {
      return BatchOutcome::declined;
    } else {
      return try_second_path<type>(span.second_limits, first, got, ones, others, may_fail(), second);
    }
  }

  // The fast path (fast_path.hpp) and the second path (second_path.hpp) for a formula, as in SpanScreener. It
  // also deals with a batch at none of whose inputs the formula has a value.
  ULPGATE_DEVICE BatchOutcome try_batch(std::uint32_t start, const Truths& truths, BatchOutcome previous,
                                        LaneTotals& total, SecondPathTotals& second,
                                        std::uint32_t& left_out) const {
    Batch<std::uint32_t> got;
    if constexpr (platform::group_size == 1) {
      std::copy_n(span.results + start, platform::batch_size, got.begin());
      if (!may_need_other_ends(got, truths))
        return try_quick_paths(start, got, truths.one, truths.other, previous, total, second,
                               [] { return true; });
    }
    std::uint32_t without_value = 0;
    ULPGATE_UNROLL
    for (std::size_t k = 0; k < platform::batch_size; ++k) {
      got[k] = span.results[start + k * platform::group_size];
      without_value += truths.kinds[k] == AnswerKind::no_value ? 1 : 0;
    }
    if (without_value != 0) {
      if (without_value != platform::batch_size) return BatchOutcome::declined;
      ULPGATE_UNROLL
      for (std::uint32_t k = 0; k < platform::batch_size; ++k)
        leave_out(span.first + start + k * platform::group_size, got[k], total, left_out);
      return BatchOutcome::accepted;
    }
    Batch<double> ones;
    Batch<double> others;
    ULPGATE_UNROLL
    for (std::size_t k = 0; k < platform::batch_size; ++k) {
      Ends ends{truths.one[k], truths.other[k]};
      if constexpr (!is_narrow(type)) ends = around_output(widen<type>(got[k]), ends);
      ends = with_sign_waived(got[k], ends, truths.kinds[k]);
      ones[k] = ends.one;
      others[k] = ends.other;
    }
    return try_quick_paths(start, got, ones, others, previous, total, second,
                           [&] { return !has_stand_ins(got, truths); });
  }

#if !ULPGATE_PLATFORM_GPU
  // Tries a batch with the enclosures of its block. A GPU's lanes have too few inputs each to gain by it.
  BatchOutcome try_with_block(std::uint32_t start, const BlockTruth& truth, BatchOutcome previous,
                              LaneTotals& total, SecondPathTotals& second, std::uint32_t& left_out) const {
    const std::uint32_t first = span.first + start;
    const Storage<type>* results = span.results + start;
    const auto ends_at = [&](std::uint32_t k) {
      return with_sign_waived(results[k], truth.at(first + k), truth.kind);
    };
    if (is_steady<type>(truth, first, results) &&
        try_steady_batch<type>(span.limits, first, results, ends_at(0), ends_at(last_of_batch), total))
      return BatchOutcome::accepted;
    Truths truths;
    truth.enclose(first, truths.one, truths.other);
    truths.kinds.fill(truth.kind);
    return try_batch(start, truths, previous, total, second, left_out);
  }
#endif

  struct SlowOutcome {
    LaneTotals total;
    std::uint32_t left_out = 0;
  };

  // Not inlined, and it tests `place` itself. With these branches in the kernel, hipcc 5.2.3 runs out of
  // scalar registers, and then spills the digest while some lanes are still switched off.
  ULPGATE_DEVICE_COLD SlowOutcome take_slow_path(std::uint32_t place, ScalarAnswer own) const {
    if (place >= span.count) return {};
    const std::uint32_t index = span.first + place;
    const std::uint32_t got = span.results[place];
    if (own.kind == AnswerKind::open_sign) own = run_with_both_signs(program, index, format(), got);
    Judgement judgement = judge_enclosed(program, span.job.task, index, got, own);
    // The other form may know on which side of a short number the value lies, or that it is exactly a tie.
    if (judgement.verdict == Verdict::undecided && own.kind != AnswerKind::undecided)
      judgement = judge_enclosed(program, span.job.task, index, got, run_restated(program, index));
    if (judgement.verdict == Verdict::undecided)
      judgement = judge_across_binades(program, span.job.task, index, got, own);
    if (judgement.verdict != Verdict::left_out) return {record_judgement(span, index, got, judgement)};
    SlowOutcome outcome;
    leave_out(index, got, outcome.total, outcome.left_out);
    return outcome;
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::uint32_t begin = static_cast<std::uint32_t>(group) * per_group;
    const std::uint32_t end = std::min(begin + per_group, span.count);
    LaneTotals total;
    SecondPathTotals second;
    BatchOutcome outcome = BatchOutcome::accepted;
    std::uint32_t left_out = 0;
#if !ULPGATE_PLATFORM_GPU
    LatestBlock block;
#endif
    for (std::uint32_t batch = begin; batch < end; batch += per_batch) {
#if !ULPGATE_PLATFORM_GPU
      if (const BlockTruth* truth = block.truth_for_batch(program, span.first + batch);
          truth != nullptr && batch + per_batch <= end) {
        outcome = try_with_block(batch, *truth, outcome, total, second, left_out);
        if (outcome != BatchOutcome::declined) continue;
      }
#endif
      Truths truths;
      truths.compute(program, span.first + batch + lane);
      outcome = batch + per_batch > end ? BatchOutcome::declined
                                        : try_batch(batch + lane, truths, outcome, total, second, left_out);
      if (outcome != BatchOutcome::declined) continue;
      ULPGATE_UNROLL
      for (std::uint32_t k = 0; k < platform::batch_size; ++k) {
        const std::uint32_t place = batch + lane + k * platform::group_size;
        const SlowOutcome slow = take_slow_path(place, {{truths.one[k], truths.other[k]}, truths.kinds[k]});
        total.merge(slow.total);
        left_out += slow.left_out;
      }
    }
    if constexpr (!is_narrow(type)) finish_second_path<type>(*span.tally, second, total);
    add_to_tally(*span.tally, total);
    platform::add_together(&span.tally->counts.indeterminate, left_out);
  }
};

ULPGATE_DEVICE Ends ascending(Ends ends) {
  return ends.one <= ends.other ? ends : Ends{ends.other, ends.one};
}

// Two enclosures with nothing in common cannot both be right. They give NaN, which fails the audit.
ULPGATE_DEVICE Ends overlap_of(Ends first, Ends second) {
  const Ends a = ascending(first);
  const Ends b = ascending(second);
  if (a.other < b.one || b.other < a.one) return {not_a_number, not_a_number};
  return {a.one >= b.one ? a.one : b.one, a.other <= b.other ? a.other : b.other};
}

struct FormulaEncloser {
  const std::uint32_t* indices;
  Ends* ends;
  std::int64_t count;
  Program program;

  ULPGATE_DEVICE void operator()(std::int64_t group, int lane) const {
    const std::int64_t i = group * platform::group_size + lane;
    if (i >= count) return;
    const ScalarAnswer usual = run_one(program, indices[i]);
    const ScalarAnswer restated = run_restated(program, indices[i]);
    ends[i] = usual.ends;
    // Any of these may come to decide an input, so the audit sees what they have in common.
    if (has_value(usual.kind) && has_value(restated.kind) && !is_nan(usual.ends.one))
      ends[i] = overlap_of(usual.ends, restated.ends);
#if !ULPGATE_PLATFORM_GPU
    if (const std::optional<BlockTruth> block = block_truth_at(program, indices[i])) {
      const Ends of_block = block->at(indices[i]);
      const bool are_numbers = has_value(usual.kind) && !is_nan(usual.ends.one) && !is_nan(of_block.one);
      ends[i] = are_numbers ? overlap_of(of_block, ends[i]) : of_block;
    }
#endif
  }
};

const Program* find_program(const ulpgate_call& call) {
  const ulpgate_attribute* attribute = abi::find_attribute(call, program_attribute);
  return attribute != nullptr && attribute->count == sizeof(Program)
             ? static_cast<const Program*>(attribute->values)
             : nullptr;
}

template <Type type>
ulpgate_status screen_formula(const ulpgate_call* call, ulpgate_message* message) {
  const Job* job = find_job(*call);
  const Program* program = find_program(*call);
  if (job == nullptr || program == nullptr) return refuse_job(message);
  FormulaScreener<type> body{span_of<type>(*call, *job), *program};
  // A restated form may know the binade, and the slow path asks it before `judge_across_binades`.
  body.span.second_limits.binades_crossed = program->restated_start == 0 ? 1 : 0;
  platform::launch((body.span.count + body.per_group - 1) / body.per_group, body);
  platform::launch(1, SpanOutputFetcher<type>{body.span});
  return platform::finish(message);
}

ulpgate_status enclose_formula(const ulpgate_call* call, ulpgate_message* message) {
  const Program* program = find_program(*call);
  if (program == nullptr) return refuse_job(message);
  const FormulaEncloser body{static_cast<const std::uint32_t*>(call->inputs[0].data),
                             static_cast<Ends*>(call->outputs[0].data), call->inputs[0].shape[0], *program};
  platform::launch((body.count + platform::group_size - 1) / platform::group_size, body);
  return platform::finish(message);
}

const abi::KernelRegistration screen_f32("screen/formula/f32", screen_formula<Type::f32>);
const abi::KernelRegistration screen_f16("screen/formula/f16", screen_formula<Type::f16>);
const abi::KernelRegistration screen_bf16("screen/formula/bf16", screen_formula<Type::bf16>);
const abi::KernelRegistration screen_narrow("screen/formula/narrow", screen_formula<any_narrow>);
const abi::KernelRegistration enclose_any("enclose/formula", enclose_formula);

}  // namespace
}  // namespace ulpgate::screen::formula
