#include "reports/compare/mended.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "reports/compare/range.hpp"

namespace ulpgate::reports {
namespace {

double first_argument_of(const Sample& sample) {
  return sample.args.empty() ? 0 : std::strtod(sample.args.front().c_str(), nullptr);
}

// Whether the old report shows that this input of the cell had no mismatch: it lists all that had one, or
// says between which ends they lay.
bool had_no_mismatch(const CaseResult& before, std::size_t cell, const Sample& input) {
  const Cells& cells = *before.cells;
  const CellGrid& grid = CellGrid::named(cells.grid);
  std::uint64_t listed = 0;
  for (const auto& [args, sample] : before.worst_inputs()) {
    if (args == input.eval_args) return sample->mismatch.empty();
    listed += !sample->mismatch.empty() && grid.cell_of(first_argument_of(*sample)) == cell ? 1 : 0;
  }
  if (listed == cells.mismatches_in(cell) && !before.search) return true;
  const auto span = cells.mismatch_spans.find(cell);
  if (span == cells.mismatch_spans.end() || span->second.size() != 2) return false;
  const std::uint64_t place = place_in_cell(first_argument_of(input));
  return place < span->second[0] || place > span->second[1];
}

}  // namespace

Differences find_growth_beside_mended(const std::string& place, const CaseResult& before,
                                      const CaseResult& after, std::size_t cell,
                                      const Conditions& conditions) {
  Differences findings;
  const Cells& old = *before.cells;
  // Outputs that were flushed or not judged have new errors too, and the report does not say where they were.
  // A search's worst inputs were not tried in the old run at all.
  if (old.mismatches_in(cell) == 0 || old.flushed.contains(cell) || !conditions.judged_alike() ||
      after.search || (conditions.is_sample && !before.exhaustive))
    return findings;
  const CellGrid& grid = CellGrid::named(old.grid);
  for (const auto& [args, sample] : after.worst_inputs()) {
    // The margin is for a sweep's largest error, which can fall a little short.
    if (grid.cell_of(first_argument_of(*sample)) != cell ||
        !exceeds(sample->ulp, old.max_ulp[cell], conditions.slack + ranking_noise) ||
        !had_no_mismatch(before, cell, *sample))
      continue;
    findings.add(Change::worse,
                 fmt::format("{:.5g} ulp became {:.5g}{}, at ({}), which had no mismatch", old.max_ulp[cell],
                             sample->ulp, place, fmt::join(args, ", ")),
                 sample->ulp, ErrorPair{old.max_ulp[cell], sample->ulp});
  }
  return findings;
}

}  // namespace ulpgate::reports
