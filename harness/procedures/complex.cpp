#include "harness/procedures/complex.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "harness/backend/evaluate.hpp"
#include "harness/compare/digests.hpp"
#include "harness/compare/result_builder.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/mutation/past_limit.hpp"
#include "harness/runner.hpp"

namespace ulpgate::harness {
namespace {

using references::ComplexFunction;
using references::ComplexTruth;

struct BothParts {
  JudgedOutput worse_part;
  std::array<Bits, 2> expected{};
  std::array<Exact, 2> exact{};
  std::optional<double> normwise_ulp;
};

Exact part_of(const ComplexTruth& truth, std::size_t part, Format format, Bits got) {
  Exact exact = truth.parts.at(part);
  const Bits expected = round_to(format, exact);
  const bool has_no_size = format.is_zero(expected) || !is_finite(exact.head);
  if (truth.any_sign.at(part) && has_no_size && !format.is_nan(got) &&
      format.is_negative(got) != is_negative(exact.head)) {
    exact = {-exact.head, -exact.tail, exact.exponent};
  }
  return exact;
}

bool is_left_open(const ComplexTruth& truth, Format format, std::span<const Bits> got) {
  const auto infinite = [&](Bits part) { return format.is_infinite(part); };
  const bool overflows =
      infinite(round_to(format, truth.parts[0])) || infinite(round_to(format, truth.parts[1]));
  // Annex G's own code makes an infinity of a NaN operand whose other part overflows.
  if (truth.any_infinity && (overflows || truth.any_nan) && std::ranges::any_of(got, infinite)) return true;
  return truth.any_nan && std::ranges::any_of(got, [&](Bits part) { return format.is_nan(part); });
}

bool is_worse(const Judgement& a, const Judgement& b) {
  const auto order = [](const Judgement& each) {
    return std::tuple(each.error.mismatch == Mismatch::unwritten, each.verdict,
                      each.error.mismatch != Mismatch::none, each.error.steps, each.error.ulp);
  };
  return order(a) > order(b);
}

// Each part's error in ulps of |exact|, which is taken over the parts that are finite, and is no less than
// 2^least_exponent. A mismatch has none.
std::array<double, 2> in_ulps_of_modulus(Format format, const std::array<Exact, 2>& exact,
                                         const std::array<Judgement, 2>& parts, int least_exponent) {
  int top = least_exponent;
  for (const Exact& part : exact) top = is_ordinary(part) ? std::max(top, part.exponent) : top;
  const auto size_of_part = [&](std::size_t i) {
    return is_ordinary(exact[i]) ? scaled(exact[i].head, exact[i].exponent - top) : 0;
  };
  const int unit = top + (std::hypot(size_of_part(0), size_of_part(1)) >= 2 ? 1 : 0) - format.precision + 1;
  const auto in_units = [&](std::size_t i) {
    const double ulp = parts[i].error.ulp;
    // A figure that stopped at its largest cannot be scaled back, but the absolute error is still whole.
    return ulp < largest_figure ? scaled(ulp, ulp_exponent(format, exact[i]) - unit)
                                : scaled(parts[i].error.absolute, -unit);
  };
  return {in_units(0), in_units(1)};
}

double modulus_of(const std::array<double, 2>& parts) {
  return std::min(std::hypot(parts[0], parts[1]), largest_figure);
}

BothParts judge_whole(const ComplexFunction& function, const Case& subject, const budgets::Budget& budget,
                      const Point& point, const ComplexTruth& truth, std::span<const Bits> got) {
  const Type type = subject.signature.result;
  const Format format = format_of(type);
  const budgets::Region region = budget.region_of(subject.signature, point);
  const Task task = subject.task(budget.rule_for(region));
  BothParts whole;
  std::array<Judgement, 2> parts{};
  for (std::size_t i = 0; i < got.size(); ++i) {
    whole.exact.at(i) = part_of(truth, i, format, got[i]);
    parts.at(i) = judge(task, point, got[i], [&](const Point& seen) {
      const Exact exact =
          seen == point ? whole.exact.at(i) : part_of(function.truth_at(type, seen), i, format, got[i]);
      return Bracket{true, exact, exact};
    });
    whole.expected.at(i) = parts.at(i).expected;
  }
  // For a complex result the size nearby is its modulus, or beside a zero that of the real function. The part
  // that is further off answers for both.
  const Zeros& zeros = subject.function->conventions.zeros;
  const bool has_zeros = magnitude(decode(type, point[0])) >= zeros.from && is_finite(zeros.from);
  const std::array<double, 2> errors =
      in_ulps_of_modulus(format, whole.exact, parts, has_zeros ? std::ilogb(zeros.size) : format.emin());
  std::size_t worse = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    Judgement& part = parts.at(i);
    if (part.error.ulp != 0) {
      part.error.nearby_ulp = errors.at(i) >= errors.at(1 - i) ? modulus_of(errors) : errors.at(i);
      part = verdict_on(task.rule, part.error,
                        {decode(type, point[0]), decode(type, got[i]), decode(type, part.expected)},
                        part.expected);
    }
    if (is_worse(part, parts.at(worse))) worse = i;
  }
  if (std::ranges::all_of(parts, [&](const Judgement& part) {
        return part.error.mismatch == Mismatch::none &&
               format.unsigned_part(part.expected) < format.infinity();
      }))
    whole.normwise_ulp = modulus_of(in_ulps_of_modulus(format, whole.exact, parts, format.emin()));
  Judgement judgement = parts.at(worse);
  if (judgement.error.mismatch != Mismatch::unwritten && is_left_open(truth, format, got)) {
    judgement = verdict_on(task.rule, {}, {}, judgement.expected);
  }
  whole.worse_part = {point, got[worse], region, judgement, whole.exact.at(worse)};
  return whole;
}

// For the selftest. Only this procedure knows a complex truth, so it finds the outputs that are past their
// limits.
void push_past_limit(const ComplexFunction& function, const Case& subject, const budgets::Budget& budget,
                     const std::vector<Point>& points, std::vector<Bits>& outputs) {
  const Type type = subject.signature.result;
  int pushed = 0;
  for (std::size_t i = points.size() / 4; i < points.size() && pushed < outputs_past_limit; ++i) {
    const auto [real, imaginary] = function.truth_at(type, points[i]).parts;
    // Where the real part is nearly all of the modulus, and is not beside a zero, the two have the same ulp.
    const bool is_nearly_real =
        imaginary.head == 0 || (is_ordinary(imaginary) && imaginary.exponent < real.exponent - 3);
    if (!is_nearly_real || magnitude(real.head) > 1.75 || real.exponent < 0) continue;
    const std::optional<Bits> past =
        just_past_limit(budget.rule_for(budget.region_of(subject.signature, points[i])), format_of(type),
                        real, decode(type, points[i][0]));
    if (!past) continue;
    outputs[i * function.result_parts] = *past;
    ++pushed;
  }
}

// The ResultBuilder was given only the worse part of each result, so its samples lack the other.
void show_both_parts(Type type, const BothParts& whole, std::span<const Bits> got, reports::Sample& sample) {
  if (got.size() == 1) return;
  sample.got = value_text(type, got[0]) + " " + value_text(type, got[1]);
  sample.expected = value_text(type, whole.expected[0]) + " " + value_text(type, whole.expected[1]);
  sample.exact = decimal_text(whole.exact[0]) + ", " + decimal_text(whole.exact[1]);
  sample.normwise_ulp = whole.normwise_ulp;
}

struct ComplexInputs {
  std::vector<Point> points;
  std::vector<ComplexTruth> truths;
};

ComplexInputs inputs_with_complex_truth(const ComplexFunction& function, const Case& subject,
                                        const Request& request) {
  ComplexInputs inputs;
  inputs.points = request.arguments.empty() ? fixed_inputs(subject, request.effort, request.seed).points
                                            : std::vector{parse_point(subject.signature, request.arguments)};
  inputs.truths.resize(inputs.points.size());
  tbb::parallel_for(std::size_t{0}, inputs.points.size(), [&](std::size_t i) {
    inputs.truths[i] = function.truth_at(subject.signature.result, inputs.points[i]);
  });
  return inputs;
}

}  // namespace

reports::CaseResult Complex::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                 const Request& request) const {
  const Signature& signature = subject.signature;
  std::any own;
  std::any& kept = runner.kept_for_repeats() == nullptr ? own : *runner.kept_for_repeats();
  if (!kept.has_value()) kept = inputs_with_complex_truth(function_, subject, request);
  const std::vector<Point>& points = std::any_cast<const ComplexInputs&>(kept).points;
  const std::vector<ComplexTruth>& truths = std::any_cast<const ComplexInputs&>(kept).truths;
  const int parts = function_.result_parts;
  Outputs outputs =
      evaluate(runner.backend(), kernel, signature, points,
               {.whole_packets = subject.whole_packets, .argument_parts = 2, .result_parts = parts});
  if (request.mutation == Mutation::past_limit)
    push_past_limit(function_, subject, request.budget, points, outputs.values);
  const auto got = [&](std::size_t i) { return std::span(outputs.values).subspan(i * parts, parts); };
  std::vector<BothParts> wholes(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    wholes[i] = judge_whole(function_, subject, request.budget, points[i], truths[i], got(i));
  });

  ResultBuilder builder(subject, request.budget);
  builder.add_broken_guards(outputs.broken_guards);
  Digests digests = runner.digests_for(subject);
  std::optional<double> max_normwise;
  for (std::size_t i = 0; i < points.size(); ++i) {
    builder.add(wholes[i].worse_part);
    digests.add(wholes[i].worse_part, got(i));
    max_normwise = std::max(max_normwise, wholes[i].normwise_ulp);
  }
  reports::CaseResult result = builder.conclude();
  result.certified = points.size();
  if (parts == 2) result.max_normwise_ulp = max_normwise;
  digests.write_to(result);

  const auto complete = [&](reports::Figures& figures) {
    figures.only_wrong_output.clear();  // the other part may have been wrong too
    for (reports::Sample& sample : figures.worst) {
      const std::size_t i =
          std::ranges::lower_bound(points, parse_point(signature, sample.eval_args)) - points.begin();
      show_both_parts(signature.result, wholes.at(i), got(i), sample);
    }
  };
  complete(result.figures);
  for (reports::RegionResult& region : result.regions) complete(region.figures);
  return result;
}

}  // namespace ulpgate::harness
