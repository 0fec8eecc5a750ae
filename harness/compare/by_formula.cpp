#include "harness/compare/by_formula.hpp"

#include <algorithm>

#include "references/formula/formula.hpp"
#include "screens/formula/verdict.hpp"

namespace ulpgate::harness {
namespace {

using references::Statement;

Saying saying_of(const Statement& statement, const Exact& exact) {
  return {{statement.kind == Statement::value, exact, exact},
          statement.kind != Statement::no_value,
          statement.states_sign};
}

// Only a value that was rounded for sure has its last bit set. Of any other, the formula has more to say.
bool is_plain(const Exact& truth) { return static_cast<Bits>(magnitude(truth.tail) * 0x1p105) % 2 == 1; }

}  // namespace

void judge_against_formula(const references::Formula& formula, const Task& task, Judged& judged) {
  const auto statement_at = [&](const Point& point) {
    return std::ranges::min(
        formula.alternatives_at(references::question_at(task.signature, point, task.rounding)), {},
        [&](const Statement& each) {
          return remoteness(format_of(task.signature.result), judged.got, each.nearest);
        });
  };
  const auto rule = [&](const Saying& own) {
    return judge_by_formula(task, judged.point, judged.got, own, [&](const Point& point) {
      const Statement other = statement_at(point);
      return saying_of(other, other.nearest);
    });
  };
  Ruling ruling;
  if (judged.truth && is_plain(*judged.truth)) {
    ruling = rule({{true, *judged.truth, *judged.truth}});
  } else {
    const Statement own = statement_at(judged.point);
    if (own.kind == Statement::value) judged.truth = own.nearest;
    ruling = rule(saying_of(own, own.nearest));
    for (const Exact& end : {own.lowest, own.highest}) {
      const Judgement other = rule(saying_of(own, end)).judgement;
      const Judgement& middle = ruling.judgement;
      // Not the steps: at a tie they differ for every output, however wrong.
      if (other.verdict != middle.verdict || other.error.mismatch != middle.error.mismatch) ruling = {};
    }
  }
  judged.judgement = ruling.judgement;
  judged.omission = ruling.omission;
}

}  // namespace ulpgate::harness
