#include "harness/packet/lanewise.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <tuple>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/inputs/special_values.hpp"
#include "harness/runner.hpp"
#include "references/values.hpp"
#include "reports/combine.hpp"

namespace ulpgate::harness::packet {
namespace {

auto badness(const Judgement& judgement) {
  return std::tuple(judgement.verdict == Verdict::fail, judgement.verdict == Verdict::known,
                    judgement.error.mismatch != Mismatch::none, judgement.error.ulp);
}

// Ordinary, and unlike `point` in every argument.
Point neighbour_of(const Signature& signature, const Point& point) {
  const Format format = format_of(signature.result);
  Point neighbour{};
  for (int i = 0; i < signature.arity; ++i) {
    neighbour[i] = round_to(format, 0.625 + i);
    if (neighbour[i] == point[i]) neighbour[i] = round_to(format, 2.75 + i);
  }
  return neighbour;
}

// Each point goes through each lane, and is recorded with its worst result.
reports::CaseResult judge_in_every_lane(const Backend& backend, const Kernel& kernel, const Case& subject,
                                        const budgets::Budget& budget, std::span<const Point> points,
                                        std::size_t lanes) {
  // Each point is alone in a packet of ordinary values, so that `eval` can repeat it. The crossed points of
  // three arguments are too many for that, and share their packets.
  const std::size_t count = points.size();
  const bool alone = count * lanes * lanes <= std::size_t{1} << 18;
  const auto place_of = [&](std::size_t i, std::size_t lane) {
    return (alone ? i * lanes + lane : (i + lane * (count / lanes)) % count) * lanes + lane;
  };
  std::vector<Point> packets(count * lanes * (alone ? lanes : 1));
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    if (alone)
      std::fill_n(&packets[place_of(i, 0)], lanes * lanes, neighbour_of(subject.signature, points[i]));
    for (std::size_t lane = 0; lane < lanes; ++lane) packets[place_of(i, lane)] = points[i];
  });
  const Outputs outputs = evaluate(backend, kernel, subject.signature, packets);

  std::vector<JudgedOutput> worst = ask_reference(subject, points);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    judge_output(subject, budget, outputs.values[place_of(i, 0)], worst[i]);
    for (std::size_t lane = 1; lane < lanes; ++lane) {
      const Bits got = outputs.values[place_of(i, lane)];
      if (got == worst[i].got) continue;
      JudgedOutput other = worst[i];
      judge_output(subject, budget, got, other);
      if (badness(other.judgement) > badness(worst[i].judgement)) worst[i] = other;
    }
  });
  ResultBuilder builder(subject, budget);
  builder.add_broken_guards(outputs.broken_guards);
  for (const JudgedOutput& judged : worst) builder.add(judged);
  return builder.conclude();
}

class LanewiseProcedure : public Procedure {
 public:
  LanewiseProcedure(const Element& element, Packing packing) : element_(element), packing_(packing) {}

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override {
    const int lanes = lanes_of(runner.backend(), element_, packing_);
    const auto in_every_lane = [&](const std::vector<Point>& points) {
      return judge_in_every_lane(runner.backend(), kernel, subject, request.budget, points, lanes);
    };
    if (!request.arguments.empty()) return in_every_lane({parse_point(subject.signature, request.arguments)});

    reports::CaseResult result = runner.run_pointwise(subject, kernel, request);
    if (lanes == 1) return result;
    add_second_pass(result, in_every_lane(special_points(subject.signature)),
                    "with each special value in every lane");
    return result;
  }

 private:
  Element element_;
  Packing packing_;
};

}  // namespace

std::shared_ptr<const Procedure> lanewise(const Element& element, Packing packing) {
  return std::make_shared<LanewiseProcedure>(element, packing);
}

}  // namespace ulpgate::harness::packet
