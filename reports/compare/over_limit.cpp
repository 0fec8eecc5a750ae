#include "reports/compare/over_limit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "references/values.hpp"
#include "reports/compare/mismatches.hpp"
#include "reports/compare/range.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {
namespace {

std::string place_of_cell(const Cells& cells, std::size_t cell) {
  const CellGrid& grid = CellGrid::named(cells.grid);
  return " for " + describe_range("x", hex_text(grid.inner(cell)), hex_text(grid.outer(cell)));
}

// A flushed output is within its limit.
RangeFigures unflushed_figures_in(const Cells& cells, std::size_t cell) {
  RangeFigures figures = figures_in(cells, cell);
  figures.faults.erase("flushed outputs");
  return figures;
}

// The outputs that are over their limit are taken to be those that are the most steps off. This drops the
// bins that also hold others, so that a change among outputs within their limit does not count.
void keep_largest(StepCounts& counts, std::uint64_t outputs) {
  std::uint64_t at_least = sum_of(counts.bins);
  while (at_least > outputs) {
    at_least -= counts.bins.begin()->second;
    counts.bins.erase(counts.bins.begin());
  }
}

Differences compare_cell_over_limit(const CaseResult& before, const CaseResult& after, std::size_t cell,
                                    const Conditions& conditions) {
  const Cells& then = *before.cells;
  const Cells& now = *after.cells;
  const std::string place = place_of_cell(now, cell);
  RangeFigures old_figures = unflushed_figures_in(then, cell);
  RangeFigures new_figures = unflushed_figures_in(now, cell);
  // A mismatch has no steps. A cell does not say which of its mismatches the limit allows.
  const std::uint64_t over =
      excess_of(new_figures.failed + new_figures.known.value_or(0),
                after.figures.allowed_mismatches.empty() ? now.mismatches_in(cell) : 0);
  // Where nothing was over its limit before, any growth may be what broke it.
  if (new_figures.steps && old_figures.failed + old_figures.known.value_or(0) != 0)
    keep_largest(*new_figures.steps, over);
  Differences findings = compare_range(place, old_figures, new_figures, conditions);

  // Errors can grow 256-fold within one bin of a sweep. The sample that went with it has finer bins.
  if (!new_figures.steps || new_figures.steps->bins.empty() || !then.quick || !now.quick ||
      !then.quick->steps || !now.quick->steps || then.quick->input_digest != now.quick->input_digest)
    return findings;
  const std::uint64_t fewest_steps = new_figures.steps->bins.begin()->first;
  old_figures.steps = steps_in(*then.quick->steps, cell);
  new_figures.steps = steps_in(*now.quick->steps, cell);
  old_figures.steps->beside_a_sweep = new_figures.steps->beside_a_sweep = true;
  std::erase_if(new_figures.steps->bins, [&](const auto& bin) { return bin.first < fewest_steps; });
  findings.add(compare_range(place + ", in the sample", old_figures, new_figures, conditions));
  return findings;
}

// A region can be narrower than a cell, or go by another argument. Its figures also hold what no cell does,
// such as a packet's other lanes.
Differences compare_regions_over_limit(const CaseResult& before, const CaseResult& after,
                                       const Conditions& conditions) {
  const auto name = [](const RegionResult& region) {
    return describe_budget(region.budget) + ", " + describe_budget(region.known_failure);
  };
  const auto figures_of = [](const Figures& all) {
    RangeFigures figures{inputs_over_limit(all) == 0 ? 0 : all.max_ulp, {}, all.failed, all.known};
    for (const auto& [kind, count] : all.mismatches) figures.faults[kind + " mismatches"] = count;
    return figures;
  };
  Differences findings;
  const std::vector<RegionResult> old_regions = before.all_regions();
  for (const RegionResult& region : after.all_regions()) {
    const auto old = std::ranges::find(old_regions, name(region), name);
    if (old == old_regions.end()) continue;
    RangeFigures then = figures_of(old->figures);
    then.ulp = old->figures.max_ulp;
    const std::string place =
        after.regions.empty() ? "" : " under the budget " + describe_budget(region.budget);
    const Comparison found = compare_range(place, then, figures_of(region.figures), conditions).outcome();
    // A cell's finding names a narrower place, so this one has the smaller size.
    findings.add(found.change, found.reason, -1);
    // Under an absolute limit, the most ulps may be those of a tiny result that is within it.
    const double old_abs = old->figures.max_abs;
    const double new_abs = region.figures.max_abs;
    if (inputs_over_limit(region.figures) != 0 && region.budget && region.budget->limit.max_abs >= 0 &&
        new_abs > std::max(old_abs * 1.001, region.budget->limit.max_abs)) {
      findings.add(Change::worse,
                   fmt::format("absolute error: {:.4g} became {:.4g}{}", old_abs, new_abs, place), -1);
    }
  }
  return findings;
}

bool has_no_limit(const RegionResult& region) { return !region.budget || !region.budget->is_bounded(); }

// How much of a cell lies in an entry's ranges.
enum class CellCover : std::uint8_t { none, some, all };

CellCover cover_of(const budgets::Entry& entry, const CellGrid& grid, std::size_t cell) {
  CellCover cover = CellCover::all;
  for (const budgets::Range& range : entry.ranges) {
    if (range.argument != 0 || !grid.is_finite(cell) || std::isnan(range.low)) {
      cover = CellCover::some;
      continue;
    }
    const bool mirrored = grid.is_negative(cell) && !range.of_magnitude;
    const double low = mirrored ? -range.high : range.low;
    const double high = mirrored ? -range.low : range.high;
    const double inner = std::abs(grid.inner(cell));
    const double outer = std::abs(grid.outer(cell));
    if (high < inner || low >= outer) return CellCover::none;
    if (low > inner || high < std::nextafter(outer, 0)) cover = CellCover::some;
  }
  return cover;
}

// A report does not say in which order its entries lie on each other. But one that has no ranges must lie
// under those that have some, or they would have got no inputs.
bool cell_may_lack_limit(const CaseResult& result, std::size_t cell) {
  const CellGrid& grid = CellGrid::named(result.cells->grid);
  const std::vector<RegionResult> regions = result.all_regions();
  const auto has_ranges = [](const RegionResult& region) {
    return region.budget && !region.budget->ranges.empty();
  };
  const bool is_covered = std::ranges::any_of(regions, [&](const RegionResult& region) {
    return !has_no_limit(region) && has_ranges(region) &&
           cover_of(*region.budget, grid, cell) == CellCover::all;
  });
  return std::ranges::any_of(regions, [&](const RegionResult& region) {
    return has_no_limit(region) &&
           (has_ranges(region) ? cover_of(*region.budget, grid, cell) != CellCover::none : !is_covered);
  });
}

}  // namespace

std::uint64_t inputs_over_limit(const Figures& figures) { return figures.failed + figures.known; }

Differences compare_over_limit(const CaseResult& before, const CaseResult& after, double slack,
                               bool no_mismatch_moved) {
  const Conditions conditions = conditions_of(before, after, slack);
  const Cells& cells = *after.cells;
  Differences findings;
  for (const std::size_t cell : changed_cells(*before.cells, cells)) {
    // An older report does not say in which cells its known failures are.
    const bool may_be_known = cells.steps ? cells.known.contains(cell) : after.figures.known != 0;
    if (!cells.failed.contains(cell) && !may_be_known) continue;
    findings.add(compare_cell_over_limit(before, after, cell, conditions));
    if (!no_mismatch_moved)
      findings.add(find_moved_mismatches(place_of_cell(cells, cell), before, after, cell, conditions));
  }
  // What a search finds is a matter of luck, and it is in the regions' figures.
  if (!before.search && !after.search) findings.add(compare_regions_over_limit(before, after, conditions));
  return findings;
}

bool may_be_worse_without_limit(const CaseResult& before, const CaseResult& after, double slack) {
  if (!partly_lacks_limit(after)) return false;
  if (!before.cells || !after.cells || before.cells->grid != after.cells->grid) return true;
  const Conditions conditions = conditions_of(before, after, slack);
  const std::vector<std::size_t> changed = changed_cells(*before.cells, *after.cells);
  std::vector<std::size_t> worse = changed;
  std::erase_if(worse, [&](std::size_t cell) {
    const Differences found =
        compare_range("", figures_in(*before.cells, cell), figures_in(*after.cells, cell), conditions);
    return found.outcome().change != Change::worse;
  });
  // If no cell shows what got worse, it may lie in any whose bits changed.
  return changed.empty() || std::ranges::any_of(worse.empty() ? changed : worse, [&](std::size_t cell) {
           return cell_may_lack_limit(after, cell);
         });
}

bool partly_lacks_limit(const CaseResult& result) {
  // A tensor is only measured where its bound is too wide to tell anything.
  return (result.tensor && result.status == Status::measured) ||
         std::ranges::any_of(result.all_regions(), has_no_limit);
}

bool wholly_lacks_limit(const CaseResult& result) {
  return std::ranges::all_of(result.all_regions(), has_no_limit);
}

}  // namespace ulpgate::reports
