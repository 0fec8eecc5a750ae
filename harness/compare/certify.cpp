#include "harness/compare/certify.hpp"

#include <tbb/parallel_for.h>

#include "harness/compare/by_reference.hpp"

namespace ulpgate::harness {

std::vector<Point> points_of(std::span<const JudgedOutput> inputs) {
  std::vector<Point> points(inputs.size());
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, inputs.size(), 1 << 13), [&](const auto& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i) points[i] = inputs[i].point;
  });
  return points;
}

std::vector<JudgedOutput> ask_reference(const Case& subject, std::span<const Point> points) {
  std::vector<JudgedOutput> all(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    all[i].point = points[i];
    all[i].truth = subject.truth_at(points[i]);
  });
  return all;
}

void judge_output(const Case& subject, const budgets::Budget& budget, Bits got, JudgedOutput& judged) {
  subject.throw_if_stopped();
  judged.got = got;
  judged.region = budget.region_of(subject.signature, judged.point);
  if (!subject.admits(judged.point)) {
    judged.judgement = {Verdict::left_out, {}, got};
    return;
  }
  judge_against_reference(*subject.function, subject.task(budget.rule_for(judged.region)), judged);
}

std::vector<JudgedOutput> certify(const Case& subject, const budgets::Budget& budget,
                                  std::span<const Point> points, std::span<const Bits> outputs) {
  std::vector<JudgedOutput> all = ask_reference(subject, points);
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t i) { judge_output(subject, budget, outputs[i], all[i]); });
  return all;
}

}  // namespace ulpgate::harness
