#include "harness/tensor/checks.hpp"

#include <fmt/format.h>

#include "harness/runner.hpp"
#include "harness/tensor/bound.hpp"
#include "harness/tensor/result_builder.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::tensor {
namespace {

// Work is counted in terms and elements. A shape with more than `most_quick_work` runs only at full effort.
// The spare work is shared among a case's shapes and pays for further calls, so that a small shape gets many
// and a large one few.
constexpr std::int64_t most_quick_work = 5'000'000;
// The emulator takes about a second over a shape with this much, and leaves out larger ones.
constexpr std::int64_t most_emulated_work = 1 << 20;
constexpr std::int64_t work_of_a_call = 1 << 14;
constexpr std::int64_t spare_work(Effort effort) { return effort == Effort::quick ? 1 << 21 : 1 << 22; }

// The four checks of one shape.
//
// A sum may be evaluated in any order, and each order rounds differently, so there is no single right result.
// A bound that holds for every order is wide, and for a long sum it would hide a dropped term, or an
// accumulator with too few bits. So the bound is only one of four checks, and the others choose data that
// leave a kernel no such freedom:
//
// - Exact: small integers, which no order of evaluation rounds. A term that is lost, repeated or taken from
//   the wrong place changes the result, and any change fails.
// - Bounded: numbers that use every bit, held to the bound for the arithmetic that the budget declares
//   (bound.hpp).
// - Probed: data that need a chosen number of bits, to measure how many the kernel really keeps (probes.hpp).
// - Repeated: the same call again, to see whether it gives the same bits.
//
// All of them go through `attempt`, which runs the kernel on the operands as they stand and judges every
// output.
class ShapeChecker {
 public:
  ShapeChecker(const Backend& backend, const Kernel& kernel, Type type, const Problem& problem,
               const Request& request, Noise noise, OperandStorage& storage, TensorResultBuilder& builder)
      : type_(type),
        format_(format_of(type)),
        problem_(problem),
        noise_(noise),
        region_(region_for(request.budget, problem.terms())),
        terms_(terms_in(request.budget, region_)),
        declared_(terms_.promise.arithmetic),
        on_device_(backend, kernel, type, problem),
        operands_(problem, storage),
        builder_(builder) {
    terms_.push_past_bound = request.mutation == Mutation::past_limit;
  }

  void run_checks(std::int64_t passes) {
    const double covered = check_exact(passes);
    check_bounded_and_repeated(std::min<std::int64_t>(passes - 1, 4));
    check_probed();
    builder_.broken_guards += on_device_.broken_input_guards();
    builder_.positions = static_cast<double>(problem_.lead.size() + 1);
    builder_.tensor.shapes = 1;
    builder_.tensor.most_terms = problem_.terms();
    builder_.tensor.covered = covered;
  }

 private:
  // Returns the share of the terms' positions that were tested. A narrow accumulator can add only a few
  // integers exactly, so one call of a long sum tests only some positions, and `passes` calls may not reach
  // them all.
  double check_exact(std::int64_t passes) {
    double covered = try_integers(declared_, passes);
    // A known failure may declare a weaker arithmetic, which rounds the integers above. Its bound for them
    // may be wide enough to excuse a lost term, so the kernel is also given integers that even the weaker
    // arithmetic adds exactly.
    const budgets::Arithmetic& ceiling = terms_.ceiling.arithmetic;
    if (ceiling.is_declared() && bits_of(ceiling) != bits_of(declared_)) try_integers(ceiling, passes);

    // The integers above had to have a sum that the result's type holds. An accumulator that is wider than
    // the type can take an integer at every position, provided that the second half of the terms cancels the
    // first.
    const int bits = declared_.accumulator_bits;
    if (problem_.sums() && is_direct(declared_) && bits > format_.precision && covered < 1 &&
        problem_.terms() >> bits == 0) {
      for (const bool mirrored : {false, true})
        attempt(write_opposites(mirrored, bits, next_noise(), operands_));
      covered = 1;
    }

    if (problem_.sums() && !problem_.other && problem_.lead.size() != 0)
      attempt(write_infinite_sums(noise_, operands_));
    if (problem_.tries_infinities) attempt(write_infinities(operands_));
    const bool has_nan_rule =
        !problem_.other && problem_.fold.nan_rule != NanRule::free && problem_.output.size() != 0;
    // A minimum or maximum that drops NaNs has no defined result if its only term is one, so it needs two
    // terms.
    if (has_nan_rule && problem_.terms() > (problem_.fold.nan_rule == NanRule::dropped ? 1 : 0)) {
      for (const std::int64_t term : places_to_visit(
               problem_.terms(), problem_.compares() ? passes : std::min<std::int64_t>(passes - 1, 4)))
        attempt(write_nan(term, next_noise(), operands_));
    }
    return terms_.promise.is_bounded() ? covered : 0;
  }

  // A repeat with the same digest has the same outputs, which have been judged already. One that differs is
  // judged too, since it must still keep within the bound. The difference itself fails only if the budget
  // declares `repeatable`.
  void check_bounded_and_repeated(std::int64_t repeats) {
    attempt(write_reals(Signs::positive, format_, next_noise(), operands_));
    if (problem_.sums()) attempt(write_reals(Signs::cancelling, format_, next_noise(), operands_));
    const Trial trial = write_reals(Signs::zero_mean, format_, next_noise(), operands_);
    const Bits first = attempt(trial).digest;
    bool same = true;
    for (std::int64_t i = 0; i < repeats; ++i) {
      builder_.broken_guards += on_device_.run(operands_);
      if (digest_of_outputs(on_device_, problem_, type_) == first) continue;
      same = false;
      judge_outputs(trial);
    }
    builder_.tensor.repeatable = same;
    builder_.breaks_promise_to_repeat |= declared_.repeatable && !same;
  }

  void check_probed() {
    const Probed probed = probe(format_, declared_, next_noise(), operands_,
                                [&](const Trial& trial) { return attempt(trial).largest_loss; });
    builder_.probed.lower_to(probed);
    // A sound FFT or Winograd convolution loses three or four bits, but its bound is so wide that a kernel
    // which computed in a narrower type would meet it. So a loss of more than 8 bits is noted, and keeps the
    // case from a `pass`.
    const int through = probed.through_transform.bits;
    const auto [inputs, sums] = bits_of(declared_);
    builder_.transform_loses_bits |= through != 0 && through < std::min(inputs, sums) - 8;
  }

  static bool is_direct(const budgets::Arithmetic& arithmetic) {
    return arithmetic.transform == budgets::Transform::none;
  }

  // Of the inputs, and of the accumulator.
  std::pair<int, int> bits_of(const budgets::Arithmetic& arithmetic) const {
    return {arithmetic.input_bits == 0 ? format_.precision : arithmetic.input_bits,
            arithmetic.is_declared() ? arithmetic.accumulator_bits : format_.precision};
  }

  Noise next_noise() { return noise_ = noise_.split(0xd1ce); }

  // Runs the exact check on integers that suit this arithmetic, and returns the share of positions that it
  // tested. A transform rounds even integers, and its bound grows with the largest input, so it is given none
  // larger than 1. A lost term then changes an output by 1, which is sure to show only if the bound is under
  // a half.
  double try_integers(const budgets::Arithmetic& arithmetic, std::int64_t passes) {
    const auto [input_bits, accumulator_bits] = bits_of(arithmetic);
    const ExactData data(problem_, format_, is_direct(arithmetic) ? std::min(5, input_bits) : 0,
                         accumulator_bits, passes);
    Trial trial;
    for (std::size_t pass = 0; pass < data.passes(); ++pass)
      attempt(trial = data.write(pass, next_noise(), operands_));
    return is_direct(arithmetic) || bound_for(arithmetic, format_, problem_, trial, 1).absolute < 0.5
               ? data.covered()
               : 0;
  }

  CallFindings judge_outputs(const Trial& trial) {
    CallFindings findings = judge_call(on_device_, problem_, type_, terms_, trial);
    add_to(builder_.regions[region_], findings.tally);
    builder_.vacuous += findings.vacuous;
    builder_.tensor.bound_share = std::max(builder_.tensor.bound_share, findings.bound_share);
    return findings;
  }

  CallFindings attempt(const Trial& trial) {
    builder_.broken_guards += on_device_.run(operands_);
    CallFindings findings = judge_outputs(trial);
    // Which probes are tried depends on the kernel's earlier answers. They are left out of the digests, which
    // two backends could otherwise not compare.
    if (trial.check == TrialKind::probed || trial.has_infinite_sums) return findings;
    Bits& digest = trial.check == TrialKind::exact ? builder_.exact_digest : builder_.rounded_digest;
    digest = scramble(digest + findings.digest + 1);
    builder_.input_digest =
        scramble(scramble(builder_.input_digest + on_device_.lead().digest) + on_device_.other().digest + 1);
    return findings;
  }

  Type type_;
  Format format_;
  const Problem& problem_;
  Noise noise_;
  budgets::Region region_;
  BudgetEntries terms_;
  const budgets::Arithmetic& declared_;
  DeviceOperands on_device_;
  Operands operands_;
  TensorResultBuilder& builder_;
};

// A thread runs one case at a time.
thread_local OperandStorage storage_of_this_thread;

bool is_past_quick_effort(const std::vector<Problem>& problems) {
  return std::ranges::any_of(problems, [](const Problem& each) { return each.work() > most_quick_work; });
}

std::int64_t bytes_for(const Problem& problem, Type type) {
  return (problem.lead.size() + problem.output.size() + (problem.other ? problem.other->array.size() : 0)) *
         static_cast<std::int64_t>(size_of(type));
}

}  // namespace

void WholeTensor::check_arguments(const Case& subject, const std::vector<std::string>& /*arguments*/) const {
  throw BadInput(fmt::format("{} takes whole tensors; use ulpgate run", subject.id));
}

bool FourChecks::takes_much_memory(const Case& subject, const Request& request) const {
  if (request.effort == Effort::quick) return false;
  Random random(request.seed, subject.inputs_id, Purpose::samples);
  return is_past_quick_effort(problems_(request.effort, random));
}

reports::CaseResult FourChecks::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                    const Request& request) const {
  OperandStorage& storage = storage_of_this_thread;
  const Type type = subject.signature.result;
  Random random(request.seed, subject.inputs_id, Purpose::samples);
  const bool is_emulated = runner.backend().emulator() != nullptr;
  const Effort effort = is_emulated ? Effort::quick : request.effort;
  std::vector<Problem> problems = problems_(effort, random);
  const std::size_t shapes_left_out = std::erase_if(
      problems, [&](const Problem& each) { return is_emulated && each.work() > most_emulated_work; });
  if (problems.empty()) return too_large_to_emulate(subject.id);
  if (effort == Effort::quick && is_past_quick_effort(problems)) return for_full_effort(subject.id);

  // A small shape spends its time waiting for the device, so shapes are examined side by side.
  const Noise noise{random.bits()};
  std::vector<TensorResultBuilder> builders(problems.size());
  std::vector<std::optional<Refusal>> refusals(problems.size());
  in_pieces(std::ssize(problems), 1, [&](std::int64_t i, std::int64_t /*end*/) {
    const Problem& problem = problems[i];
    const std::int64_t passes = std::clamp<std::int64_t>(
        spare_work(effort) / std::ssize(problems) / (problem.work() + work_of_a_call), 2, 256);
    OperandStorage own;
    try {
      ShapeChecker(runner.backend(), kernel, type, problem, request, noise.split(i), i == 0 ? storage : own,
                   builders[i])
          .run_checks(passes);
    } catch (const Refusal& refusal) {
      refusals[i] = refusal;
    }
  });

  TensorResultBuilder total;
  total.tensor.shapes_left_out = shapes_left_out;
  for (const TensorResultBuilder& builder : builders) total.merge(builder);
  reports::CaseResult result = total.conclude(subject.id, type, request.budget);
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (refusals[i] && refusals[i]->status == ULPGATE_FAULT)
      throw Refusal(fmt::format("{}, at {}", refusals[i]->what(), problems[i].text), ULPGATE_FAULT);
  }
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (!refusals[i]) continue;
    if (refusals[i]->status == ULPGATE_OUT_OF_MEMORY)
      return cut_short(result, short_of_memory(runner.backend(), subject.id, bytes_for(problems[i], type)));
    return cut_short(result, result_of_refusal(subject.id, *refusals[i]));
  }
  return result;
}

}  // namespace ulpgate::harness::tensor
