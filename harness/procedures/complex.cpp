#include "harness/procedures/complex.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "harness/compare/result_builder.hpp"
#include "harness/inputs/complex.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/inputs/ranges.hpp"
#include "harness/mutation/past_limit.hpp"
#include "harness/runner.hpp"
#include "text/matching.hpp"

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
  if (truth.may_be_nan.at(part) && format.is_nan(got)) return exactly(not_a_number);
  const Bits expected = round_to(format, exact);
  const bool has_no_size = format.is_zero(expected) || !is_finite(exact.head) || truth.may_be_nan.at(part);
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
  // Annex G is lenient about operands that are infinite, and divisors that are zero. What overflows from
  // finite ones must do so in a part that is really too large, and with its sign.
  const bool is_finite_number = !truth.any_nan && std::ranges::all_of(truth.parts, is_finite, &Exact::head);
  if (truth.any_infinity && is_finite_number && !truth.may_lose_phase) {
    const auto overflows_rightly = [&](std::size_t i) {
      return infinite(got[i]) && got[i] == round_to(format, truth.parts.at(i));
    };
    return overflows_rightly(0) || overflows_rightly(1);
  }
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

// A known failure whose `gives` is only the infinities describes an overflow, and one part's overflow can
// spoil the other part without making it infinite. The logarithm of an overflowed number has an infinite real
// part, and an angle that is finite but wrong. This returns what such an entry admits of a part that is
// finite: a zero of the wrong sign, if it lists that, and an error up to its `max_abs`, but only if the other
// part has overflowed. No infinity meets a `max_abs`, so that key has no other use in such an entry.
Limit ceiling_for_finite_part(const Limit& overflow, bool other_part_overflowed) {
  Limit ceiling;
  if (overflow.allows(Mismatch::zero_sign)) ceiling.allow(Mismatch::zero_sign);
  if (other_part_overflowed) ceiling.max_abs = overflow.max_abs;
  return ceiling;
}

// An infinity that is right, or a NaN that is, excuses nothing.
bool has_overflowed(Format format, Bits got, const Judgement& part) {
  return part.verdict == Verdict::known && format.unsigned_part(got) >= format.infinity();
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
  const auto judge_again = [&](std::size_t i, const Rule& rule) {
    const Bits expected = parts.at(i).expected;
    return verdict_on(rule, parts.at(i).error,
                      {decode(type, point[0]), decode(type, got[i]), decode(type, expected)}, expected);
  };
  for (std::size_t i = 0; i < got.size(); ++i) {
    // An infinity counts as a number just past the largest, which is small against a modulus that overflows.
    const bool overflows_wrong_way = format.is_infinite(got[i]) && is_ordinary(whole.exact.at(i)) &&
                                     format.is_negative(got[i]) != is_negative(whole.exact.at(i).head);
    if (parts.at(i).error.ulp == 0 || overflows_wrong_way) continue;
    parts.at(i).error.nearby_ulp = errors.at(i) >= errors.at(1 - i) ? modulus_of(errors) : errors.at(i);
    parts.at(i) = judge_again(i, task.rule);
  }
  const bool describes_overflow = got.size() == 2 && task.rule.ceiling.least_output == inf;
  std::size_t worse = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    Judgement& part = parts.at(i);
    if (describes_overflow && part.verdict == Verdict::fail && is_finite(decode(type, got[i]))) {
      const bool other_overflowed = has_overflowed(format, got[1 - i], parts.at(1 - i));
      part =
          judge_again(i, {task.rule.promise, ceiling_for_finite_part(task.rule.ceiling, other_overflowed)});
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
  const bool has_no_truth = truth.is_unspecified && judgement.error.mismatch != Mismatch::unwritten;
  if (has_no_truth || !subject.admits(point)) {
    whole.worse_part.judgement = {Verdict::left_out, {}, got[worse]};
    whole.worse_part.is_indeterminate = subject.admits(point);
    whole.normwise_ulp.reset();
  }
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

// The place of the input that a sample shows. A file may have one input twice, with different outputs.
std::size_t place_of_sample(const Signature& signature, const std::vector<BothParts>& wholes,
                            const reports::Sample& sample) {
  const Point point = parse_point(signature, sample.eval_args);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < wholes.size(); ++i) {
    const JudgedOutput& judged = wholes[i].worse_part;
    if (judged.point != point || value_text(signature.result, judged.got) != sample.got) continue;
    if (!found || is_worse(judged.judgement, wholes[*found].worse_part.judgement)) found = i;
  }
  return found.value();
}

// Stored baselines have the inputs of the functions that came first, so those keep them.
Sampler sampler_for(std::string_view function) {
  constexpr std::array<std::string_view, 11> first{"add", "sub", "mul", "div", "abs", "sqrt",
                                                   "exp", "log", "sin", "cos", "tanh"};
  if (std::ranges::count(first, function) != 0) return complex_inputs;
  return function == "pow" ? complex_power_inputs : aimed_complex_inputs;
}

}  // namespace

ComplexInputs Complex::with_truths(const Case& subject, std::vector<Point> points) const {
  std::vector<ComplexTruth> truths(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    truths[i] = function_.truth_at(subject.signature.result, points[i]);
  });
  return {std::move(points), std::move(truths)};
}

reports::CaseResult Complex::run(Runner& runner, const Case& subject, const Kernel& kernel,
                                 const Request& request) const {
  std::any own;
  std::any& kept = runner.kept_for_repeats() == nullptr ? own : *runner.kept_for_repeats();
  if (!kept.has_value()) {
    kept = with_truths(subject, request.arguments.empty()
                                    ? fixed_inputs(subject, request.effort, request.seed).points
                                    : std::vector{parse_point(subject.signature, request.arguments)});
  }
  const auto& inputs = std::any_cast<const ComplexInputs&>(kept);
  Outputs outputs = evaluate(
      runner.backend(), kernel, subject.signature, inputs.points,
      {.whole_packets = subject.whole_packets, .argument_parts = 2, .result_parts = function_.result_parts});
  if (request.mutation == Mutation::past_limit)
    push_past_limit(function_, subject, request.budget, inputs.points, outputs.values);
  reports::CaseResult result =
      judge_outputs(subject, request.budget, inputs, outputs, runner.digests_for(subject)).result;
  result.exhaustive = static_cast<double>(inputs.points.size()) == count_of_inputs(subject);
  return result;
}

JudgedComplexOutputs Complex::judge_outputs(const Case& subject, const budgets::Budget& budget,
                                            const ComplexInputs& inputs, const Outputs& outputs,
                                            Digests digests) const {
  const std::vector<Point>& points = inputs.points;
  const int parts = function_.result_parts;
  const auto got = [&](std::size_t i) { return std::span(outputs.values).subspan(i * parts, parts); };
  std::vector<BothParts> wholes(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t i) {
    wholes[i] = judge_whole(function_, subject, budget, points[i], inputs.truths[i], got(i));
  });

  ResultBuilder builder(subject, budget);
  builder.add_broken_guards(outputs.broken_guards);
  std::optional<double> max_normwise;
  for (std::size_t i = 0; i < points.size(); ++i) {
    builder.add(wholes[i].worse_part);
    digests.add(wholes[i].worse_part, got(i));
    max_normwise = std::max(max_normwise, wholes[i].normwise_ulp);
  }
  JudgedComplexOutputs judged{builder.conclude(), std::nullopt};
  reports::CaseResult& result = judged.result;
  result.certified = result.figures.inputs;
  if (parts == 2) result.max_normwise_ulp = max_normwise;
  digests.write_to(result);

  const auto complete = [&](reports::Figures& figures) {
    figures.only_wrong_output.clear();  // the other part may have been wrong too
    for (reports::Sample& sample : figures.worst) {
      const std::size_t i = place_of_sample(subject.signature, wholes, sample);
      if (!judged.worst_failure && sample.verdict == "fail") judged.worst_failure = i;
      show_both_parts(subject.signature.result, wholes[i], got(i), sample);
    }
  };
  complete(result.figures);
  for (reports::RegionResult& region : result.regions) complete(region.figures);
  return judged;
}

Case complex_case(std::string id, std::string_view function_name, std::string_view type) {
  static constexpr references::Function no_conventions{"complex", 0, nullptr};
  const Type part =
      references::complex_part_types.at(choose("type", type, as_strings(references::complex_type_names)));
  const ComplexFunction& function = references::complex_function_named(function_name);
  // These have the zeros of the real function of the same name.
  const bool has_zeros = function.name == "log" || function.name == "sin" || function.name == "cos";
  return {.id = std::move(id),
          .function = has_zeros ? &references::function_named(function.name) : &no_conventions,
          .signature = function.signature(part),
          .sampler = sampler_for(function.name),
          .procedure = std::make_shared<Complex>(function),
          .inputs_id = fmt::format("elementwise/libm/{}/{}", function.name, type)};
}

}  // namespace ulpgate::harness
