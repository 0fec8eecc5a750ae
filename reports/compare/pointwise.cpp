#include "reports/compare/pointwise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "references/values.hpp"
#include "reports/compare.hpp"
#include "reports/compare/mended.hpp"
#include "reports/compare/mismatches.hpp"
#include "reports/compare/range.hpp"
#include "reports/wording.hpp"

namespace ulpgate::reports {
namespace {

bool share_a_grid(const CaseResult& before, const CaseResult& after) {
  return before.cells && after.cells && before.cells->grid == after.cells->grid;
}

std::string place_of(const Band& band) { return " for " + describe_range(band.argument, band.from, band.to); }

const Band* same_band_in(const CaseResult& result, const Band& band) {
  const auto found = std::ranges::find_if(result.by_input, [&](const Band& each) {
    return each.argument == band.argument && each.from == band.from && each.to == band.to;
  });
  return found == result.by_input.end() ? nullptr : &*found;
}

// Rows of a file may repeat an input, so only whether a count is zero can be held to a run of each input.
RangeFigures without_repeats(RangeFigures figures) {
  const auto once = [](std::uint64_t& count) { count = std::min<std::uint64_t>(count, 1); };
  for (auto& [kind, count] : figures.faults) once(count);
  once(figures.failed);
  figures.known.reset();
  figures.steps.reset();
  return figures;
}

RangeFigures total_of_cells(const Cells& cells, const auto& is_wanted) {
  RangeFigures total;
  if (cells.steps) {
    total.known = 0;
    total.steps = {{}, cells.swept};
  }
  for (std::size_t cell = 0; cell < cells.max_ulp.size(); ++cell) {
    if (!is_wanted(cell)) continue;
    const RangeFigures one = figures_in(cells, cell);
    total.ulp = std::max(total.ulp, one.ulp);
    total.failed += one.failed;
    for (const auto& [kind, count] : one.faults) total.faults[kind] += count;
    if (!cells.steps) continue;
    *total.known += *one.known;
    for (const auto& [steps, count] : one.steps->bins) total.steps->bins[steps] += count;
  }
  return total;
}

class PointwiseComparison {
 public:
  PointwiseComparison(const CaseResult& before, const CaseResult& after, const Conditions& conditions,
                      bool no_mismatch_moved)
      : before_(before), after_(after), conditions_(conditions), no_mismatch_moved_(no_mismatch_moved) {}

  PointwiseFindings run() {
    const bool by_cell = share_a_grid(before_, after_);
    if (by_cell) compare_cells();
    if (has_undefined_results(after_)) {
      add(compare_range("", faults_in(before_.figures), faults_in(after_.figures), conditions_));
    } else {
      compare_bands(by_cell);
      if (!by_cell) compare_whole_case();
      if (by_cell && !(before_.cells->steps && after_.cells->steps)) compare_histograms();
      compare_most_steps(by_cell ? before_.cells->max_steps : before_.figures.max_steps,
                         by_cell ? after_.cells->max_steps : after_.figures.max_steps);
    }
    if (!by_cell && !no_mismatch_moved_) add(find_moved_mismatches(before_, after_, conditions_));

    // Under directed rounding a right result may be further from the truth than the wrong one was.
    if (after_.figures.misrounded == 0 && !has_undefined_results(after_)) {
      found_.findings = {};
      if (before_.figures.misrounded != 0)
        found_.findings.add(Change::better, "every output is now correctly rounded");
      for (ChangedRange& range : found_.ranges) range.change = std::min(range.change, Change::better);
    }
    return found_;
  }

 private:
  void add(const Differences& more) { found_.findings.add(more); }

  RangeFigures comparable(const RangeFigures& figures) const {
    const bool repeats = conditions_.is_sample && after_.cells && after_.cells->repeats_inputs;
    return repeats ? without_repeats(figures) : figures;
  }

  Differences compare_cell(const std::string& place, std::size_t cell) const {
    const Cells& then = *before_.cells;
    const Cells& now = *after_.cells;
    RangeFigures old_figures = figures_in(then, cell);
    RangeFigures new_figures = comparable(figures_in(now, cell));
    if (has_undefined_results(after_)) {
      if (new_figures.failed == 0) return {};
      old_figures = {0, old_figures.faults, old_figures.failed};
      new_figures = {0, new_figures.faults, new_figures.failed};
    }
    Differences findings = compare_range(place, old_figures, new_figures, conditions_);
    if (!no_mismatch_moved_) findings.add(find_moved_mismatches(place, before_, after_, cell, conditions_));

    // Errors can grow 256-fold within one bin of a sweep. The sample that went with it has finer bins.
    if (old_figures.steps && then.quick && now.quick && then.quick->steps && now.quick->steps &&
        then.quick->input_digest == now.quick->input_digest) {
      old_figures.steps = steps_in(*then.quick->steps, cell);
      new_figures.steps = steps_in(*now.quick->steps, cell);
      old_figures.steps->beside_a_sweep = new_figures.steps->beside_a_sweep = true;
      findings.add(compare_range(place + ", in the sample", old_figures, new_figures, conditions_));
    }
    if (!has_undefined_results(after_))
      findings.add(find_growth_beside_mended(place, before_, after_, cell, conditions_));
    return findings;
  }

  void compare_cells() {
    const CellGrid& grid = CellGrid::named(after_.cells->grid);
    std::vector<ChangedRange>& ranges = found_.ranges;
    std::size_t last = 0;
    for (const std::size_t cell : changed_cells(*before_.cells, *after_.cells)) {
      const std::string inner = hex_text(grid.inner(cell));
      const std::string outer = hex_text(grid.outer(cell));
      const Differences findings = conditions_.skips_non_finite && !grid.is_finite(cell)
                                       ? Differences{}
                                       : compare_cell(" for " + describe_range("x", inner, outer), cell);
      found_.findings.add(findings, cell);
      if (ranges.empty() || cell != last + 1 || !grid.is_finite(last) || !grid.is_finite(cell) ||
          grid.is_negative(last) != grid.is_negative(cell)) {
        ranges.push_back({inner, outer});
      }
      ChangedRange& range = ranges.back();
      if (grid.is_negative(cell)) {
        range.from = inner;
      } else {
        range.to = outer;
      }
      if (const Change change = findings.outcome().change; change != Change::incomparable)
        range.change = std::max(range.change, change);
      range.old_max_ulp = std::max(range.old_max_ulp, before_.cells->max_ulp[cell]);
      range.new_max_ulp = std::max(range.new_max_ulp, after_.cells->max_ulp[cell]);
      last = cell;
    }
  }

  // A band has no digest and does not tell faults apart, so it is compared only where it holds the same
  // inputs and the same faults have the same names.
  void compare_bands(bool but_for_x) {
    if (!conditions_.same_fault_kinds) return;
    // A case in which nothing is misrounded lists no bands.
    const bool flawless = before_.figures.misrounded == 0;
    const std::uint64_t unflushed = excess_of(before_.figures.flushed, after_.figures.flushed);
    for (const Band& band : after_.by_input) {
      const Band* old = same_band_in(before_, band);
      if ((but_for_x && band.argument == "x") || (old == nullptr && !flawless)) continue;
      if (!conditions_.judged_alike() && (old == nullptr || old->inputs != band.inputs)) continue;
      RangeFigures then{before_.figures.max_ulp};
      if (old != nullptr) then = {old->max_ulp, {{"mismatches", old->mismatches}}};
      // An output that is no longer flushed has an error now, and a band does not say where those were.
      const double largest = unflushed == 0 ? band.max_ulp : std::min(band.max_ulp, then.ulp);
      add(compare_range(place_of(band), then, comparable({largest, {{"mismatches", band.mismatches}}}),
                        conditions_));
    }
  }

  void compare_whole_case() {
    const auto compare_figures = [&](const std::string& place, const Figures& then, const Figures& now) {
      RangeFigures old_figures = figures_in(then);
      RangeFigures new_figures = figures_in(now);
      old_figures.known = then.known;
      new_figures.known = now.known;
      add(compare_range(place, old_figures, comparable(new_figures), conditions_));
    };
    compare_figures("", before_.figures, after_.figures);
    const auto name = [](const RegionResult& region) {
      return describe_budget(region.budget) + ", " + describe_budget(region.known_failure);
    };
    if (!after_.by_input.empty() || !std::ranges::equal(before_.regions, after_.regions, {}, name, name))
      return;
    for (std::size_t i = 0; i < after_.regions.size(); ++i) {
      compare_figures(" under the budget " + describe_budget(after_.regions[i].budget),
                      before_.regions[i].figures, after_.regions[i].figures);
    }
  }

  // A report whose cells count neither steps nor known failures has those counts for the whole case. A search
  // adds to them, which can only hide a regression if it was the old run's, but would feign one if the new's.
  void compare_histograms() {
    if (!conditions_.same_fault_kinds || (after_.search && !after_.cells->steps)) return;
    const CellGrid& grid = CellGrid::named(after_.cells->grid);
    const auto is_judged = [&](std::size_t cell) {
      return !conditions_.skips_non_finite || grid.is_finite(cell);
    };
    const auto is_changed = [&](std::size_t cell) {
      return is_judged(cell) && before_.cells->digest(cell) != after_.cells->digest(cell);
    };
    const auto figures_of = [&](const CaseResult& result) {
      RangeFigures all = total_of_cells(*result.cells, is_judged);
      if (!all.steps && !result.histogram.empty()) {
        all.known = result.figures.known;
        all.steps = steps_in(result.histogram);
      }
      // Where the bits are the same, faults and failures can differ only by the rules.
      RangeFigures changed = total_of_cells(*result.cells, is_changed);
      changed.steps = all.steps;
      changed.known.reset();
      if (all.known && conditions_.new_edges == 0) changed.known = *all.known + all.failed - changed.failed;
      return changed;
    };
    add(compare_range("", figures_of(before_), comparable(figures_of(after_)), conditions_));
  }

  // Under directed rounding, a wrong result may have the smaller error.
  void compare_most_steps(std::uint64_t then, std::uint64_t now) {
    const bool has_new_errors =
        !conditions_.judged_alike() || !conditions_.same_fault_kinds ||
        sum_of(faults_in(after_.figures).faults) < sum_of(faults_in(before_.figures).faults);
    const double slack = std::ceil(conditions_.slack) + (conditions_.is_sample ? 1 : 0);
    if (!has_new_errors && static_cast<double>(now) > static_cast<double>(then) + slack)
      found_.findings.add(Change::worse, fmt::format("the most steps: {} became {}", then, now));
  }

  const CaseResult& before_;
  const CaseResult& after_;
  const Conditions& conditions_;
  bool no_mismatch_moved_;
  PointwiseFindings found_;
};

// The outputs in a band of the first argument that are at least so many steps off.
std::uint64_t outputs_in_band(const Cells& cells, const Band& band, double steps) {
  const CellGrid& grid = CellGrid::named(cells.grid);
  const double from = std::strtod(band.from.c_str(), nullptr);
  const double to = std::strtod(band.to.c_str(), nullptr);
  std::uint64_t count = 0;
  for (std::size_t cell = 1; grid.is_finite(cell); ++cell) {
    const double size = std::abs(grid.inner(cell));
    if (grid.is_negative(cell) != std::signbit(from) || size < std::abs(from) || !(size < std::abs(to)))
      continue;
    for (const auto& [least, outputs] : steps_in(*cells.steps, cell).bins)
      count += static_cast<double>(least) >= steps ? outputs : 0;
  }
  return count;
}

}  // namespace

PointwiseFindings compare_pointwise(const CaseResult& before, const CaseResult& after,
                                    const Conditions& conditions, bool no_mismatch_moved) {
  return PointwiseComparison(before, after, conditions, no_mismatch_moved).run();
}

bool outgrows_its_cells(const CaseResult& result) {
  const RangeFigures in_cells = total_of_cells(*result.cells, [](std::size_t /*cell*/) { return true; });
  return compare_range("", in_cells, figures_in(result.figures), {}).outcome().change == Change::worse;
}

Differences compare_lanes(const CaseResult& before, const CaseResult& after, const Conditions& conditions) {
  // What a search finds is a matter of luck. The cells leave it out, and the figures do not.
  if (!share_a_grid(before, after) || after.search || (before.search && !conditions.is_sample)) return {};
  if (!conditions.judged_alike() || !(outgrows_its_cells(before) || outgrows_its_cells(after))) return {};
  return compare_range("", figures_in(before.figures), figures_in(after.figures), conditions);
}

Differences compare_with_added_inputs(const CaseResult& before, const CaseResult& after, double slack) {
  const std::uint64_t old_inputs = before.cells ? before.cells->inputs : before.figures.inputs;
  if (!after.cells || after.cells->inputs <= old_inputs || has_undefined_results(after)) return {};
  Conditions conditions = conditions_of_sample(before, after, slack);
  if (!conditions.same_fault_kinds) return {};
  conditions.is_sample = false;
  conditions.newly_decided += after.cells->inputs - old_inputs;

  RangeFigures then = figures_in(before.figures);
  if (!before.histogram.empty() || before.figures.misrounded == 0) then.steps = steps_in(before.histogram);
  const CellGrid& grid = CellGrid::named(after.cells->grid);
  RangeFigures now = total_of_cells(
      *after.cells, [&](std::size_t cell) { return !conditions.skips_non_finite || grid.is_finite(cell); });
  // The largest error may be at one of the added inputs.
  now.ulp = then.ulp;
  return compare_range("", then, now, conditions);
}

// Errors have long tails, and one sample may aim at harder inputs than the other, so no largest error shows
// anything. It does if most outputs of a band are several times as wrong as the old sample's worst there.
Differences compare_unrelated_samples(const CaseResult& before, const CaseResult& after, double slack) {
  constexpr std::uint64_t fewest_inputs = 16;
  Differences findings;
  if (!after.cells || !after.cells->steps || has_undefined_results(after)) return findings;
  const Conditions conditions = conditions_of_sample(before, after, slack);
  if (!conditions.same_fault_kinds) return findings;
  for (const Band& band : after.by_input) {
    const Band flawless{"", "", "", before.figures.misrounded == 0 ? band.inputs : 0, 0, 0.5};
    const Band* found = same_band_in(before, band);
    const Band& old = found == nullptr ? flawless : *found;
    if (std::min(old.inputs, band.inputs) < fewest_inputs || old.mismatches != 0) continue;
    const std::uint64_t wrong =
        (conditions.judged_alike() ? band.mismatches : 0) +
        (band.argument == "x" ? outputs_in_band(*after.cells, band, 4 * (old.max_ulp + slack + 1)) : 0);
    if (wrong <= band.inputs / 2) continue;
    findings.add(Change::worse,
                 fmt::format("{} of {} outputs are far worse than the old sample's worst, {:.3g} ulp,{}",
                             wrong, band.inputs, old.max_ulp, place_of(band)),
                 static_cast<double>(wrong));
  }
  return findings;
}

}  // namespace ulpgate::reports
