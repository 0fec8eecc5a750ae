#include "harness/compare/by_formula.hpp"

#include <algorithm>

#include "references/formula/formula.hpp"
#include "screens/formula/verdict.hpp"

namespace ulpgate::harness {
namespace {

using references::Statement;

FormulaTruth formula_truth_of(const Statement& statement, const Exact& exact) {
  return {{statement.kind == Statement::value, exact, exact},
          statement.kind != Statement::no_value,
          statement.states_sign};
}

}  // namespace

void judge_against_formula(const references::Formula& formula, const Task& task, JudgedOutput& judged) {
  const auto statement_at = [&](const Point& point) {
    return std::ranges::min(
        formula.alternatives_at(references::question_at(task.signature, point, task.rounding)), {},
        [&](const Statement& each) {
          return remoteness(format_of(task.signature.result), judged.got, each.nearest);
        });
  };
  const auto rule = [&](const FormulaTruth& own) {
    return judge_by_formula(task, judged.point, judged.got, own, [&](const Point& point) {
      const Statement other = statement_at(point);
      return formula_truth_of(other, other.nearest);
    });
  };
  Judgement middle;
  // Only a value that was rounded for sure has its last bit set. Of any other, the formula has more to say.
  if (judged.truth && was_cut_off(*judged.truth)) {
    middle = rule({{true, *judged.truth, *judged.truth}});
  } else {
    const Statement own = statement_at(judged.point);
    if (own.kind == Statement::value) judged.truth = own.nearest;
    middle = rule(formula_truth_of(own, own.nearest));
    for (const Exact& end : {own.lowest, own.highest}) {
      const Judgement other = rule(formula_truth_of(own, end));
      // Not the steps: at a tie they differ for every output, however wrong.
      if (other.verdict != middle.verdict || other.error.mismatch != middle.error.mismatch) middle = {};
    }
  }
  judged.judgement = middle;
  judged.is_indeterminate = middle.verdict == Verdict::left_out;
}

}  // namespace ulpgate::harness
