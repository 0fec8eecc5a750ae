#include "harness/runner.hpp"

#include <fmt/format.h>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include "harness/backend/evaluate.hpp"
#include "harness/compare/digests.hpp"
#include "harness/compare/disagreement.hpp"
#include "harness/compare/other_places.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/inputs/ranges.hpp"
#include "harness/mutation/mutator.hpp"
#include "harness/search/search.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {

using reports::NotRunCause;

namespace {

// A search, given those of the fixed inputs that were misrounded.
using FollowingSearch =
    std::function<reports::CaseResult(std::span<const JudgedOutput>, const ResultBuilder&)>;

reports::CaseResult judge_outputs(const Case& subject, const budgets::Budget& budget,
                                  std::span<const JudgedOutput> inputs, const Outputs& outputs,
                                  OutputsByInput* kept_outputs, bool exhaustive = false,
                                  const FollowingSearch& following_search = {}) {
  std::vector<Judgement> judgements(inputs.size());
  tbb::enumerable_thread_specific<std::vector<JudgedOutput>> misrounded;
  tbb::enumerable_thread_specific<ResultBuilder> shares([&] { return ResultBuilder(subject, budget); });
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, inputs.size(), 1024), [&](const auto& range) {
    ResultBuilder& share = shares.local();
    for (std::size_t i = range.begin(); i != range.end(); ++i) {
      JudgedOutput judged = inputs[i];
      judge_output(subject, budget, outputs.values[i], judged);
      share.add(judged);
      judgements[i] = judged.judgement;
      if (following_search && judged.judgement.error.steps != 0) misrounded.local().push_back(judged);
    }
  });
  ResultBuilder builder(subject, budget);
  for (const ResultBuilder& share : shares) builder.merge(share);
  builder.add_broken_guards(outputs.broken_guards);
  Digests digests(subject.signature, kept_outputs);
  reports::CaseResult result;
  tbb::parallel_invoke(
      [&] {
        for (std::size_t i = 0; i < inputs.size(); ++i)
          digests.add({inputs[i].point, outputs.values[i], {}, judgements[i], {}});
      },
      [&] {
        const auto all = tbb::flatten2d(misrounded);
        result = following_search
                     ? following_search(std::vector<JudgedOutput>(all.begin(), all.end()), builder)
                     : builder.conclude(exhaustive);
      });
  result.certified = inputs.size() + (result.search ? result.search->certified : 0);
  digests.write_to(result);
  return result;
}

}  // namespace

reports::CaseResult judge_directly(const Backend& backend, const Kernel& kernel, const Case& subject,
                                   const budgets::Budget& budget, std::span<const Point> points) {
  const std::vector<JudgedOutput> inputs = ask_reference(subject, points);
  return judge_outputs(subject, budget, inputs, evaluate_case(backend, kernel, subject, budget, points),
                       nullptr);
}

reports::CaseResult result_of_refusal(const std::string& id, const Refusal& refusal) {
  reports::CaseResult result = reports::without_figures(
      id, refusal.status == ULPGATE_UNSUPPORTED ? NotRunCause::unsupported : NotRunCause::fault,
      fmt::format("the backend answered: {}", refusal.what()));
  result.observations.lacked_memory = refusal.status == ULPGATE_OUT_OF_MEMORY;
  return result;
}

reports::CaseResult Runner::run(const Case& subject, const Request& request) {
  if (subject.input_edition != request.input_edition) {
    Case earlier = subject;
    earlier.input_edition = request.input_edition;
    return run(earlier, request);
  }
  const Kernel* kernel = backend_.find(subject.kernel);
  if (kernel == nullptr) {
    const std::string& platform = backend_.description().toolchain.platform;
    return reports::without_figures(
        subject.id, NotRunCause::unsupported,
        fmt::format("this {} backend{}", platform,
                    subject.if_absent.empty() ? "'s libraries have no such function" : subject.if_absent));
  }
  try {
    // A tensor cannot be cut into chunks, so it gets all the room there is.
    if (subject.tensor) sweeper_.release_memory();
    for (;;) {
      try {
        return request.mutation == Mutation::none ? run_kernel(subject, *kernel, request)
                                                  : run_mutated(subject, *kernel, request);
      } catch (const Refusal& refusal) {
        if (!backend_.shorten_chunks_for(refusal)) throw;
        sweeper_.release_memory();
        if (kept_outputs_ != nullptr) kept_outputs_->clear();
      }
    }
  } catch (const Refusal& refusal) {
    return result_of_refusal(subject.id, refusal);
  } catch (const FailedAudit& failure) {
    return reports::without_figures(subject.id, NotRunCause::fault,
                                    fmt::format("the screen failed its audit: {}", failure.what()));
  }
}

reports::CaseResult Runner::run_kernel(const Case& subject, const Kernel& kernel, const Request& request) {
  return subject.procedure ? subject.procedure->run(*this, subject, kernel, request)
                           : run_pointwise(subject, kernel, request);
}

reports::CaseResult Runner::run_mutated(const Case& subject, const Kernel& kernel, const Request& request) {
  Mutator mutator(backend_, kernel, subject, request);
  reports::CaseResult result = run_kernel(subject, mutator.kernel(), request);
  if (mutator.spoiled() == 0) {
    mutator.spoil_any_output();
    result = run_kernel(subject, mutator.kernel(), request);
  }
  result.spoiled = mutator.spoiled();
  return result;
}

OutputsByInput Runner::outputs_by_input(const Case& subject, const Request& request) {
  OutputsByInput kept_outputs;
  kept_outputs_ = &kept_outputs;
  run(subject, request);
  kept_outputs_ = nullptr;
  return kept_outputs;
}

reports::CaseResult Runner::run_pointwise(const Case& subject, const Kernel& kernel, const Request& request) {
  if (!request.arguments.empty()) {
    const Point point = parse_point(subject.signature, request.arguments);
    const std::vector inputs(request.copies, ask_reference(subject, {&point, 1}).front());
    const WorstOutputs outputs = evaluate_case(backend_, kernel, subject, request.budget, points_of(inputs));
    reports::CaseResult result = judge_outputs(subject, request.budget, inputs, outputs, nullptr);
    outputs.warn_in(result);
    return result;
  }
  const std::optional<Screen> screen =
      request.effort == Effort::full ? find_screen(backend_, subject) : std::nullopt;
  reports::CaseResult result;
  if (screen) result = sweeper_.sweep(subject, kernel, *screen, request.budget, request.seed);
  if (screen && subject.other_path.empty()) return result;

  // A sweep keeps no outputs, so a swept case is compared with its other path on a sample.
  const std::vector<JudgedOutput>& inputs =
      inputs_with_truth(subject, screen ? Effort::quick : request.effort, request.seed);
  const WorstOutputs outputs = evaluate_case(backend_, kernel, subject, request.budget, points_of(inputs));
  if (!screen) {
    const FollowingSearch searching = [&](std::span<const JudgedOutput> misrounded,
                                          const ResultBuilder& builder) {
      return search(backend_, kernel, subject, request, inputs, misrounded, builder);
    };
    const bool exhaustive = static_cast<double>(inputs.size()) == count_of_inputs(subject);
    const bool searched = !exhaustive && kept_outputs_ == nullptr && is_searched(subject, request);
    const bool may_repeat = repeats_ && !searched;
    if (may_repeat && repeats_->first && repeats_->first->first == outputs) {
      result = repeats_->first->second;
    } else {
      result = judge_outputs(subject, request.budget, inputs, outputs, kept_outputs_, exhaustive,
                             searched ? searching : FollowingSearch{});
      if (may_repeat && !repeats_->first) repeats_->first.emplace(outputs, result);
    }
    outputs.warn_in(result);
    if (result.exhaustive) result.input_digest.clear();
    if (request.effort == Effort::full && subject.signature.input_width() > 16) {
      const std::vector<Point> points = fixed_inputs(subject, Effort::quick, request.seed).points;
      result.cells->quick = quick_sample_of(
          subject.signature, points, evaluate_case(backend_, kernel, subject, request.budget, points).values);
    }
  }
  if (const std::optional<Outputs> others = outputs_of_other_path(subject, inputs)) {
    Disagreements disagreements(subject);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      disagreements.compare(inputs[i], outputs.values[i], others->values[i]);
    result.disagreement = disagreements.conclude();
  }
  return result;
}

std::optional<Outputs> Runner::outputs_of_other_path(const Case& subject,
                                                     std::span<const JudgedOutput> inputs) const {
  const Kernel* other_path = backend_.find(subject.other_path);
  if (other_path == nullptr) return std::nullopt;
  try {
    return evaluate(backend_, *other_path, subject.signature, points_of(inputs), {.whole_packets = true});
  } catch (const Refusal& refusal) {
    // What was judged of this case must not be lost because another is unsupported.
    if (refusal.status != ULPGATE_UNSUPPORTED) throw;
    return std::nullopt;
  }
}

const std::vector<JudgedOutput>& Runner::inputs_with_truth(const Case& subject, Effort effort,
                                                           std::uint64_t seed) {
  const TruthsKey key{
      subject.function, subject.signature, subject.rounding,      subject.domain, subject.sampler,
      subject.ranges,   subject.inputs_id, subject.input_edition, effort,         seed};
  if (key != kept_for_) {
    kept_for_.reset();
    kept_ = {};
    kept_ = ask_reference(subject, fixed_inputs(subject, effort, seed).points);
    kept_for_ = key;
  }
  return kept_;
}

}  // namespace ulpgate::harness
