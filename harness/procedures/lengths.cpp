#include "harness/procedures/lengths.hpp"

#include <map>

#include "harness/compare/digests.hpp"
#include "harness/compare/disagreement.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/runner.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

// Past four packets of sixteen, which a host's loop takes at once, and then one more.
constexpr std::size_t longest_short = 81;
constexpr std::array<std::int64_t, 3> large_shape{72, 53, 97};
// A prime, so that in the large tensor each input comes to every lane.
constexpr std::size_t most_inputs = 3319;

std::vector<JudgedOutput> thinned(const std::vector<JudgedOutput>& inputs) {
  if (inputs.size() <= most_inputs) return inputs;
  std::vector<JudgedOutput> some;
  // Scattered, since neighbours with equal results would hide a misplaced one.
  for (std::size_t i = 0; i < most_inputs; ++i)
    some.push_back(inputs[i * 1237 % most_inputs * inputs.size() / most_inputs]);
  return some;
}

}  // namespace

reports::CaseResult Lengths::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                 const Request& request) const {
  const Signature& signature = subject.signature;
  const bool only_one = !request.arguments.empty();
  const std::vector<JudgedOutput> inputs =
      only_one ? ask_reference(subject, std::vector{parse_point(signature, request.arguments)})
               : thinned(runner.inputs_with_truth(subject, Effort::quick, request.seed));
  ResultBuilder builder(subject, request.budget);
  // How often each input gave each result.
  std::vector<std::map<Bits, std::uint64_t>> results(inputs.size());
  std::size_t next = 0;
  const auto try_length = [&](std::size_t length, const Placement& placement) {
    std::vector<Point> points(length);
    for (std::size_t i = 0; i < length; ++i) points[i] = inputs[(next + i) % inputs.size()].point;
    const Outputs outputs = evaluate(runner.backend(), kernel, signature, points, placement);
    for (std::size_t i = 0; i < outputs.values.size(); ++i)
      ++results[(next + i % length) % inputs.size()][outputs.values[i]];
    builder.add_broken_guards(outputs.broken_guards);
    next += length;
  };
  for (std::size_t length = 1; length <= (only_one ? 1 : longest_short); ++length)
    try_length(length, placement_);
  if (request.effort == Effort::full) {
    Placement large = placement_;
    if (large.repeats == 1) large.shape = large_shape;
    try_length(large_shape[0] * large_shape[1] * large_shape[2], large);
  }

  const std::optional<Outputs> others = runner.outputs_of_other_path(subject, inputs);
  Disagreements disagreements(subject);
  Digests digests = runner.digests_for(subject);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (const auto& [got, times] : results[i]) {
      JudgedOutput judged = inputs[i];
      judge_output(subject, request.budget, got, judged);
      builder.add(judged, times);
      digests.add(judged, times);
      if (others) disagreements.compare(inputs[i], got, others->values[i]);
    }
  }
  reports::CaseResult result = builder.conclude();
  result.certified = inputs.size();
  digests.write_to(result);
  if (others) result.disagreement = disagreements.conclude();
  return result;
}

}  // namespace ulpgate::harness
