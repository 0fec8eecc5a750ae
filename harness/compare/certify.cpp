#include "harness/compare/certify.hpp"

#include <tbb/parallel_for.h>

namespace ulpgate::harness {

std::vector<Judged> ask_reference(const Case& subject, std::span<const Point> points) {
  std::vector<Judged> all(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    all[i].point = points[i];
    all[i].truth = subject.truth_at(points[i]);
  });
  return all;
}

std::vector<Judged> certify(const Case& subject, const budgets::Budget& budget, std::span<const Point> points,
                            std::span<const Bits> outputs) {
  std::vector<Judged> all(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    Judged& judged = all[i];
    judged.point = points[i];
    judged.got = outputs[i];
    judged.region = budget.region_of(subject.signature, judged.point);
    judged.truth = subject.truth_at(judged.point);
    const auto oracle = [&](const Point& point) {
      const std::optional<Exact> truth = point == judged.point ? judged.truth : subject.truth_at(point);
      return truth ? Bracket{true, *truth, *truth} : Bracket{};
    };
    judged.judgement = judge(subject.task(budget.rule_for(judged.region)), judged.point, judged.got, oracle);
  });
  return all;
}

}  // namespace ulpgate::harness
