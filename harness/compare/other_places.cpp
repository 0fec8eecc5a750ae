#include "harness/compare/other_places.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "harness/inputs/special_values.hpp"

namespace ulpgate::harness {
namespace {

// Goes round the inputs for ever, in steps that keep any few of them spread over the whole list.
class Shuffle {
 public:
  explicit Shuffle(std::size_t count) : count_(count), step_(count * 5 / 13 + 1) {
    while (std::gcd(step_, count_) != 1) ++step_;
  }

  std::size_t next() { return place_ = (place_ + step_) % count_; }

 private:
  std::size_t count_;
  std::size_t step_;
  std::size_t place_ = 0;
};

// Each further call, as the indices of its inputs.
std::vector<std::vector<std::size_t>> further_calls(const Backend& backend, const Signature& signature,
                                                    std::span<const Point> points, const Outputs& first) {
  const auto [longest_tail, shortest_tail, short_length] = lengths_with_tails;
  Shuffle shuffle(points.size());
  std::vector<std::vector<std::size_t>> calls;
  const auto add_calls = [&](std::size_t count, std::size_t length) {
    for (std::size_t call = 0; call < count; ++call)
      std::ranges::generate(calls.emplace_back(length), [&] { return shuffle.next(); });
  };
  add_calls(1, points.size());
  add_calls(1, middling_length + 1);
  add_calls(points.size() / longest_tail + 2, longest_tail);
  add_calls(2, shortest_tail);
  // The last element is the likeliest to be skipped, so it gets an input whose result shows that.
  const auto is_telling = [&](std::size_t index) {
    const double result = decode(signature.result, first.values[index]);
    return result != 0 && is_finite(result) && first.values[index] != points[index][0];
  };
  for (std::vector<std::size_t>& call : calls) {
    if (const auto found = std::ranges::find_if(call, is_telling); found != call.end())
      std::swap(*found, call.back());
  }

  // On a GPU a call is slow, and a tail as a rule runs the same arithmetic. On a CPU it has scalar code.
  const std::size_t short_calls = backend.device_facts().lanes == 1 ? 256 : 8;
  const std::size_t first_short_call = calls.size();
  add_calls(std::min(short_calls, points.size() / short_length + 2), short_length);
  // Special values have branches of their own there, so they take up to half of those places.
  const std::size_t places = (calls.size() - first_short_call) * short_length / 2;
  std::size_t place = 0;
  for (const Point& special : special_points(signature)) {
    const auto found = std::ranges::lower_bound(points, special);
    if (place == places || found == points.end() || *found != special) continue;
    calls[first_short_call + place / short_length][place % short_length] = found - points.begin();
    ++place;
  }
  return calls;
}

auto badness(const JudgedOutput& judged) {
  const auto& [verdict, error, expected] = judged.judgement;
  return std::tuple(verdict == Verdict::fail, verdict == Verdict::undecided, verdict == Verdict::known,
                    error.mismatch != Mismatch::none, verdict == Verdict::flushed, error.ulp);
}

}  // namespace

void WorstOutputs::warn_in(reports::CaseResult& result) const {
  if (from_elsewhere.empty()) return;
  result.warnings.push_back(
      fmt::format("its result depends on an input's place in the array, as it does in a tail that has other "
                  "code or is not written; {} of {} inputs were judged by a worse result from another place",
                  from_elsewhere.size(), values.size()));
}

WorstOutputs evaluate_case(const Backend& backend, const Kernel& kernel, const Case& subject,
                           const budgets::Budget& budget, std::span<const Point> points) {
  WorstOutputs worst{
      evaluate(backend, kernel, subject.signature, points, {.whole_packets = subject.whole_packets}), {}};
  if (!backend.needs_odd_lengths() || points.empty()) return worst;

  std::set<std::pair<std::size_t, Bits>> differing;
  for (const std::vector<std::size_t>& indices : further_calls(backend, subject.signature, points, worst)) {
    std::vector<Point> inputs(indices.size());
    std::ranges::transform(indices, inputs.begin(), [&](std::size_t index) { return points[index]; });
    const Outputs outputs = evaluate(backend, kernel, subject.signature, inputs);
    worst.broken_guards += outputs.broken_guards;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (outputs.values[i] != worst.values[indices[i]]) differing.emplace(indices[i], outputs.values[i]);
    }
  }

  std::vector<Point> inputs;
  std::vector<Bits> outputs;
  for (const auto& [index, other] : differing) {
    inputs.insert(inputs.end(), 2, points[index]);
    outputs.insert(outputs.end(), {worst.values[index], other});
  }
  const std::vector<JudgedOutput> judged = certify(subject, budget, inputs, outputs);
  std::map<std::size_t, const JudgedOutput*> worse;
  for (std::size_t pair = 0; const auto& [index, other] : differing) {
    const JudgedOutput& so_far = worse.contains(index) ? *worse[index] : judged[2 * pair];
    if (badness(judged[2 * pair + 1]) > badness(so_far)) worse[index] = &judged[2 * pair + 1];
    ++pair;
  }
  for (const auto& [index, output] : worse) {
    worst.values[index] = output->got;
    worst.from_elsewhere.push_back(index);
  }
  return worst;
}

}  // namespace ulpgate::harness
