#include "reports/compare/flushing.hpp"

#include <algorithm>
#include <cstdlib>

#include "reports/compare.hpp"
#include "reports/compare/pointwise.hpp"

namespace ulpgate::reports {
namespace {

// An integer is written in plain digits, and a complex number is two arguments.
bool takes_one_real_argument(const CaseResult& result) {
  const std::vector<Sample>& worst = result.figures.worst;
  return !worst.empty() && worst.front().args.size() == 1 &&
         worst.front().args.front().find_first_not_of("-0123456789") != std::string::npos;
}

bool is_at_zero(const Sample& sample) {
  return !sample.args.empty() && std::strtod(sample.args.front().c_str(), nullptr) == 0;
}

CaseResult without_new_flushing(const CaseResult& before, const CaseResult& after) {
  CaseResult rest = after;
  rest.figures.flushed = std::min(after.figures.flushed, before.figures.flushed);
  for (std::size_t i = 0; i < std::min(before.regions.size(), after.regions.size()); ++i)
    rest.regions[i].figures.flushed =
        std::min(after.regions[i].figures.flushed, before.regions[i].figures.flushed);
  if (!before.cells || !rest.cells) return rest;
  for (auto& [cell, count] : rest.cells->flushed)
    count = std::min(count, count_in(before.cells->flushed, cell));
  return rest;
}

}  // namespace

Comparison compare_but_for_flushing(const CaseResult& before, const CaseResult& after, double slack) {
  const CaseResult rest = without_new_flushing(before, after);
  return compare(&before, &rest, true, slack).value();
}

bool changed_only_at_subnormal_arguments(const CaseResult& before, const CaseResult& after) {
  if (!before.cells || !after.cells || before.cells->grid != after.cells->grid ||
      !takes_one_real_argument(after) || after.status == Status::error)
    return false;
  const Cells& cells = *after.cells;
  // No cell holds a search's finds, a packet's other lanes or a stray write.
  if (after.figures.finds != 0 || (!after.search && outgrows_its_cells(after)) ||
      after.figures.mismatches.contains("overrun") || after.figures.mismatches.contains("unwritten"))
    return false;
  const auto old_inputs = before.worst_inputs();
  const auto shows_a_change_at_zero = [&](const auto& listed) {
    const Sample& sample = *listed.second;
    if (!is_at_zero(sample) || (sample.mismatch.empty() && sample.steps == 0)) return false;
    const auto old = old_inputs.find(listed.first);
    return old == old_inputs.end() || old->second->got != sample.got;
  };
  const std::vector<std::size_t> changed = changed_cells(*before.cells, cells);
  return !changed.empty() && std::ranges::none_of(after.worst_inputs(), shows_a_change_at_zero) &&
         std::ranges::all_of(changed,
                             [&](std::size_t cell) { return CellGrid::named(cells.grid).inner(cell) == 0; });
}

}  // namespace ulpgate::reports
