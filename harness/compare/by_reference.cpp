#include "harness/compare/by_reference.hpp"

#include <algorithm>

#include "harness/compare/by_formula.hpp"

namespace ulpgate::harness {

void judge_against_reference(const references::Function& function, const Task& task, Judged& judged) {
  if (function.formula != nullptr) return judge_against_formula(*function.formula, task, judged);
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
    judged.judgement = {task.rule.promise.is_bounded() ? Verdict::within : Verdict::unbounded, {}, got};
  }
}

}  // namespace ulpgate::harness
