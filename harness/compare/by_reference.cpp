#include "harness/compare/by_reference.hpp"

#include <algorithm>

#include "harness/compare/by_formula.hpp"
#include "references/distance.hpp"

namespace ulpgate::harness {
namespace {

void judge_against_function(const references::Function& function, const Task& task, JudgedOutput& judged) {
  const references::Question question = references::question_at(task.signature, judged.point, task.rounding);
  judged.out_of_reach =
      !judged.truth && function.is_out_of_reach != nullptr && function.is_out_of_reach(question);
  const Bits got = judged.got;
  // Out of reach, any number in range stands for the truth, and the result's nearest has the least error.
  const double value = decode(task.signature.result, got);
  const double nearest =
      std::clamp(is_finite(value) ? value : 0, task.conventions.lowest, task.conventions.highest);
  const std::optional<Exact> own_truth = judged.out_of_reach ? exactly(nearest) : judged.truth;
  judged.judgement = judge(task, judged.point, got, [&](const Point& point) {
    const std::optional<Exact> truth =
        point == judged.point ? own_truth
                              : references::truth_at(function, task.signature, point, task.rounding);
    return truth ? Bracket{true, *truth, *truth} : Bracket{};
  });
  const bool excusable =
      judged.judgement.is_misrounded() && judged.judgement.error.mismatch != Mismatch::unwritten;
  if (excusable && function.also_accepts != nullptr && function.also_accepts(question, value)) {
    judged.judgement = verdict_on(task.rule, {}, {}, got);
  }
}

// An output that agrees with the truth in all its 106 bits has been given no absolute error. But the last of
// those bits can be worth more than an absolute limit, and then the true distance decides.
void settle_absolute_error(const references::Function& function, const Task& task, JudgedOutput& judged) {
  const Limit& limit = task.rule.promise;
  Error error = judged.judgement.error;
  if (limit.max_abs < 0 || judged.judgement.verdict != Verdict::within || !judged.truth ||
      !was_cut_off(*judged.truth) || error.ulp == 0 || error.absolute > last_bit_of(*judged.truth))
    return;
  const references::Question question = references::question_at(task.signature, judged.point, task.rounding);
  const Call call{question.arguments[0], decode(task.signature.result, judged.got)};
  error.absolute = 2 * last_bit_of(*judged.truth);
  if (meets(limit, error, call.x)) return;
  const std::optional<double> distance = references::distance_from(function, question, call.got);
  error.absolute = std::max(distance.value_or(0), judged.judgement.error.absolute);
  judged.judgement = distance ? verdict_on(task.rule, error, call, judged.judgement.expected) : Judgement{};
}

}  // namespace

void judge_against_reference(const references::Function& function, const Task& task, JudgedOutput& judged) {
  if (function.formula != nullptr) {
    judge_against_formula(*function.formula, task, judged);
  } else {
    judge_against_function(function, task, judged);
  }
  settle_absolute_error(function, task, judged);
}

}  // namespace ulpgate::harness
