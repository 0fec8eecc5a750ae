#include "reports/draft_known.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "numbers/names.hpp"
#include "references/values.hpp"
#include "reports/combine.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

double three_digits_up(double value) {
  return std::strtod(fmt::format("{:.3g}", value * 1.006).c_str(), nullptr);
}

// What one entry has to cover.
struct Ceiling {
  double ulp = 0;
  std::set<std::string> mismatches;

  void raise_to(const Cells& cells, std::size_t cell) {
    ulp = std::max(ulp, cells.max_ulp[cell]);
    for (const auto& [kind, counts] : cells.mismatches) {
      if (counts.contains(cell)) mismatches.insert(kind);
    }
  }
};

struct FailingCells {
  std::size_t first;
  std::size_t last;
  Ceiling ceiling;
};

// With room for the digits that a cell dropped, and for a screen's ranking.
double rounded_up(double ulps) { return three_digits_up(ulps + ranking_noise); }

// Of the inputs in a range, those that broke their limit.
struct FailingShare {
  std::uint64_t failing = 0;
  std::uint64_t tried = 0;

  void add(const Cells& cells, std::size_t cell) {
    failing += count_in(cells.failed, cell) + count_in(cells.known, cell);
    tried += count_in(cells.tried, cell);
  }
};

// Beside a zero the error in ulps has no limit, and a ceiling that large would admit any number at all.
std::optional<double> nearby_ulp_in(const CaseResult& result, const std::vector<budgets::Range>& ranges) {
  if (ranges.empty()) return result.figures.max_nearby_ulp;
  std::optional<double> largest;
  for (const Band& band : result.by_input) {
    const auto [low, high] =
        std::minmax({std::strtod(band.from.c_str(), nullptr), std::strtod(band.to.c_str(), nullptr)});
    if (band.argument == "x" && low <= ranges[0].high && ranges[0].low <= high)
      largest = std::max(largest.value_or(0), band.max_nearby_ulp.value_or(band.max_ulp));
  }
  return largest;
}

budgets::Entry entry_for(const CaseResult& result, std::vector<budgets::Range> ranges, const Ceiling& ceiling,
                         FailingShare share) {
  budgets::Entry entry;
  Limit& limit = entry.limit;
  const std::optional<double> nearby =
      result.figures.max_nearby_ulp ? nearby_ulp_in(result, ranges) : std::nullopt;
  if (nearby && 16 * *nearby < ceiling.ulp) {
    // A sweep does not rank its outputs by this measure, so it may not have seen the worst.
    limit.max_nearby_ulp = rounded_up(2 * *nearby);
  } else if (ceiling.ulp > 1e299) {  // figures stop there, and steps do not
    limit.max_steps = std::ceil(rounded_up(static_cast<double>(result.figures.max_steps)));
  } else if (ceiling.ulp > 0 || ceiling.mismatches.empty()) {
    limit.max_ulp = rounded_up(ceiling.ulp);
  }
  for (const std::string& kind : ceiling.mismatches)
    limit.allow(static_cast<Mismatch>(choose("mismatch", kind, as_strings(mismatch_names))));
  if (limit.allows(Mismatch::range) && result.figures.max_out_of_range != 0)
    limit.max_abs = three_digits_up(std::min(2 * result.figures.max_out_of_range, 1e299));
  if (const std::string& output = result.figures.only_wrong_output; !output.empty()) {
    limit.least_output = limit.largest_output = magnitude(std::strtod(output.c_str(), nullptr));
    if (output.front() == '+' || output.front() == '-') limit.output_sign = output.front() == '+' ? 1 : -1;
  }
  if (share.tried != 0) {
    // What only a search found may be in the next sample, and a share of 0 has no margin for that.
    share.failing = std::max<std::uint64_t>(share.failing, 1);
    entry.max_share =
        std::min(1.0, three_digits_up(static_cast<double>(share.failing) / static_cast<double>(share.tried)));
  }
  entry.ranges = std::move(ranges);
  entry.known_failure = "TODO: give the reason";
  return entry;
}

// Where every input was tried and the report lists all that failed, each gets an entry of its own. Otherwise
// none does.
std::vector<budgets::Entry> entries_by_input(const CaseResult& result) {
  std::vector<budgets::Entry> entries;
  for (const auto& [args, sample] : result.worst_inputs()) {
    if (sample->verdict != "fail") continue;
    std::vector<budgets::Range> ranges;
    for (const std::string& text : sample->args) {
      const double value = std::strtod(text.c_str(), nullptr);
      // A range cannot tell NaNs apart, nor the two zeros, of which the other may fail too.
      if (is_nan(value) || value == 0) return {};
      ranges.push_back({static_cast<int>(ranges.size()), false, value, value});
    }
    Ceiling ceiling{sample->ulp, {}};
    if (!sample->mismatch.empty()) ceiling.mismatches.insert(sample->mismatch);
    entries.push_back(entry_for(result, std::move(ranges), ceiling, {1, 1}));
  }
  const bool is_whole = result.exhaustive && result.cells && entries.size() == result.figures.failed;
  return is_whole ? entries : std::vector<budgets::Entry>();
}

// Neighbours share an entry while they fail alike, so that one bad corner does not raise the ceiling for all.
// What counts as near and alike grows with `reach`; at 512, every finite cell does.
std::vector<FailingCells> runs_within(const Cells& cells, const CellGrid& grid, std::size_t reach) {
  std::vector<FailingCells> runs;
  double least = 0;
  for (const auto& [cell, count] : cells.failed) {
    Ceiling own;
    own.raise_to(cells, cell);
    FailingCells joined = runs.empty() ? FailingCells{cell, cell, own} : runs.back();
    while (joined.last < cell) joined.ceiling.raise_to(cells, ++joined.last);
    least = std::min(least, std::max(own.ulp, 1.0));
    const bool near = !runs.empty() && grid.is_finite(runs.back().last) && grid.is_finite(cell) &&
                      cell - runs.back().last <= reach;
    if (near && std::log2(joined.ceiling.ulp / least) <= 2.0 * static_cast<double>(reach) &&
        (reach >= 128 || (joined.ceiling.mismatches == runs.back().ceiling.mismatches &&
                          joined.ceiling.mismatches == own.mismatches))) {
      runs.back() = joined;
    } else {
      runs.push_back({cell, cell, own});
      least = std::max(own.ulp, 1.0);
    }
  }
  return runs;
}

// Each entry needs a reason from a person, so a case gets few.
std::vector<FailingCells> failing_runs(const Cells& cells, const CellGrid& grid) {
  constexpr std::size_t most_runs = 6;
  for (std::size_t reach = 2;; reach *= 2) {
    std::vector<FailingCells> runs = runs_within(cells, grid, reach);
    if (runs.size() <= most_runs) return runs;
  }
}

std::vector<budgets::Entry> entries_by_cell(const CaseResult& result) {
  const Cells& cells = *result.cells;
  const CellGrid& grid = CellGrid::named(cells.grid);
  const auto just_inside = [&](std::size_t cell) { return std::nextafter(grid.outer(cell), 0); };
  const auto twin_of = [&](std::size_t cell) { return grid.size() - 1 - cell; };
  std::vector<budgets::Entry> entries;
  const auto add = [&](double low, double high, const Ceiling& ceiling, FailingShare share) {
    entries.push_back(entry_for(result, {{0, false, low, high}}, ceiling, share));
  };
  for (auto [first, last, ceiling] : failing_runs(cells, grid)) {
    FailingShare share;
    for (std::size_t cell = first; cell <= last; ++cell) share.add(cells, cell);
    // A range cannot tell the two zeros apart, nor the signs of NaN.
    if (!grid.is_finite(first)) {
      add(grid.inner(first), grid.inner(first), ceiling, {1, 1});
      ceiling.raise_to(cells, twin_of(first));
      share.add(cells, twin_of(first));
      share.tried -= std::min<std::uint64_t>(share.tried, 2);  // the infinities
      // The run of the other sign has drafted it already.
      if (grid.is_negative(first) || !cells.failed.contains(twin_of(first)))
        add(not_a_number, not_a_number, ceiling, share);
      continue;
    }
    for (const std::size_t end : {first, last}) {
      const std::size_t twin = twin_of(end);
      if (grid.inner(end) != 0 || (first <= twin && twin <= last)) continue;
      ceiling.raise_to(cells, twin);
      share.failing += cells.failed.contains(twin) || cells.known.contains(twin) ? 1 : 0;
    }
    add(grid.is_negative(first) ? just_inside(first) : grid.inner(first),
        grid.is_negative(last) ? grid.inner(last) : just_inside(last), ceiling, share);
  }
  return entries;
}

std::vector<budgets::Entry> entries_for_failures(const CaseResult& result) {
  if (std::vector<budgets::Entry> entries = entries_by_input(result); !entries.empty()) return entries;
  const Figures& figures = result.figures;
  // The cells know nothing of what a search found.
  if (result.cells && !result.cells->failed.empty() &&
      (!result.search || result.cells->inputs == figures.inputs))
    return entries_by_cell(result);
  Ceiling whole{figures.max_ulp, {}};
  for (const auto& [kind, count] : figures.mismatches) whole.mismatches.insert(kind);
  const FailingShare share =
      result.cells && result.search
          ? FailingShare{sum_of(result.cells->failed) + sum_of(result.cells->known), result.cells->inputs}
          : FailingShare{figures.failed + figures.known, figures.inputs};
  return {entry_for(result, {}, whole, share)};
}

std::string why_not_draftable(const CaseResult& result) {
  const std::map<std::string, std::uint64_t>& mismatches = result.figures.mismatches;
  if (result.status == Status::error) return "it is an error: " + result.reason;
  if (mismatches.contains("unwritten") || mismatches.contains("overrun"))
    return "no budget excuses a missing or a stray write";
  if (result.figures.failed == 0 && std::ranges::any_of(result.regions, &RegionResult::over_share))
    return "a known failure is over its share; copy its entry into your file, with a larger max_share: " +
           result.reason;
  if (result.figures.failed == 0) return "it breaks no limit: " + result.reason;
  if (result.tensor)
    return "a tensor's ceiling is the arithmetic that it really uses, which you must declare";
  if (result.cells && mismatches.contains("bits"))
    return "under bit_exact, the report has no size for a ceiling";
  return "";
}

}  // namespace

BudgetDraft draft_known_failures(const Report& report) {
  BudgetDraft draft;
  for (const CaseResult& each : report.cases) {
    const CaseResult result = worst_of_all_models(each);
    if (!result.is_red()) continue;
    if (const std::string why = why_not_draftable(result); !why.empty()) {
      draft.left_out.push_back(fmt::format("{}: {}", result.id, why));
      continue;
    }
    for (const budgets::Entry& entry : entries_for_failures(result)) draft.add({result.id}, entry, report);
  }
  return draft;
}

}  // namespace ulpgate::reports
