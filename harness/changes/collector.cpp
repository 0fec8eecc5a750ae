#include "harness/changes/collector.hpp"

#include <algorithm>
#include <numeric>

#include "numbers/names.hpp"
#include "references/values.hpp"

namespace ulpgate::harness {
namespace {

reports::ComparedOutput outcome_of(Type type, const KeptOutput& answer) {
  const Error& error = answer.judgement.error;
  std::string got = value_text(type, answer.parts[0]);
  if (answer.part_count == 2) got += ' ' + value_text(type, answer.parts[1]);
  return {got, error.mismatch == Mismatch::none ? "" : std::string(name_of(error.mismatch)), error.ulp};
}

}  // namespace

ChangeDirection ChangeCollector::add(const Point& point, const KeptOutput& before, const KeptOutput& after,
                                     std::uint64_t times) {
  constexpr std::size_t longest_list = 3;
  const bool decided =
      before.judgement.verdict != Verdict::undecided && after.judgement.verdict != Verdict::undecided;
  const ChangeDirection direction =
      decided ? direction_of(before.judgement.error, after.judgement.error, subject_.rounding)
              : ChangeDirection::undecided;
  add_count(direction, times);
  if (!decided) return direction;

  // The input breaks ties, so that no order of arrival shows.
  const auto rank = [](const Listed& each) {
    return std::pair(-larger_error_of(each.before.judgement.error, each.after.judgement.error), each.point);
  };
  const Listed entry{point, before, after};
  std::vector<Listed>& list = lists_.at(static_cast<std::size_t>(direction));
  list.insert(std::ranges::lower_bound(list, rank(entry), {}, rank), entry);
  if (list.size() > longest_list) list.pop_back();
  return direction;
}

reports::Changes ChangeCollector::conclude(Runner& runner, std::uint64_t compared) const {
  const Signature& signature = subject_.signature;
  const auto count = [&](ChangeDirection direction) {
    return counts_.at(static_cast<std::size_t>(direction));
  };
  reports::Changes changes{compared,
                           std::reduce(counts_.begin(), counts_.end()),
                           count(ChangeDirection::better),
                           count(ChangeDirection::worse),
                           count(ChangeDirection::undecided),
                           {}};
  for (const auto& [direction, change] : {std::pair(ChangeDirection::worse, reports::Change::worse),
                                          std::pair(ChangeDirection::better, reports::Change::better),
                                          std::pair(ChangeDirection::neither, reports::Change::changed)}) {
    for (const Listed& each : lists_.at(static_cast<std::size_t>(direction))) {
      Request request;
      for (int i = 0; i < signature.arity; ++i)
        request.arguments.push_back(argument_text(signature.arguments[i], each.point[i]));
      const reports::CaseResult alone = runner.run(subject_, request);
      if (alone.figures.worst.empty())
        throw Refusal(alone.cause ? alone.observations.why_not_run : "no output was judged", ULPGATE_FAULT);
      const reports::Sample& truth = alone.figures.worst.front();
      changes.worst.push_back({request.arguments, truth.expected, truth.exact, change,
                               outcome_of(signature.result, each.before),
                               outcome_of(signature.result, each.after)});
    }
  }
  return changes;
}

}  // namespace ulpgate::harness
