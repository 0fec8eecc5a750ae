#include "harness/compare/cell_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "harness/compare/tally.hpp"
#include "numbers/names.hpp"
#include "screens/digest.hpp"

namespace ulpgate::harness {
namespace {

// Of a whole case. The keys let two reports show that a set of mismatches only shrank.
constexpr std::size_t most_listed_keys = 256;
// Most exponents have errors far below a rounding, and their digits would fill the report.
constexpr double least_listed_ulp = 1e-4;

}  // namespace

CellTable::CellTable(const Signature& signature)
    : signature_(signature), seen_(signature.input_width() <= 16 ? 1U << signature.input_width() : 0) {
  const Type first = signature.arguments[0];
  cells_.grid = name_of(first == Type::f16 || first == Type::f64 ? first : Type::f32);
  grid_ = &reports::CellGrid::named(cells_.grid);
  cells_.max_ulp.resize(grid_->size());
  cells_.steps.emplace();
  totals_.resize(grid_->size());
}

[[gnu::flatten]] std::size_t CellTable::cell_of(const Point& point) const {
  return grid_->cell_of(decode(signature_.arguments[0], point[0]));
}

void CellTable::add(const JudgedOutput& judged, std::uint64_t times) {
  const Judgement& judgement = judged.judgement;
  if (judgement.verdict == Verdict::left_out) return;
  const std::size_t cell = cell_of(judged.point);
  cells_.max_ulp[cell] = std::max(cells_.max_ulp[cell], judgement.error.ulp);
  cells_.max_steps = std::max(cells_.max_steps, judgement.error.steps);
  if (times == 0) return;

  // The usual output, which adds to no other count.
  if (judgement.verdict <= Verdict::unbounded && judgement.error.mismatch == Mismatch::none) {
    cells_.inputs += times;
    totals_[cell].inputs += times;
  } else {
    Counts counts;
    counts.inputs = times;
    count_exceptions(counts, judgement, [&](std::uint64_t& counter) { counter += times; });
    add_counts(cell, counts);
  }
  if (judgement.error.steps != 0) add_steps(cell, judgement.error.steps, times);
  if (judgement.error.mismatch != Mismatch::none) {
    Totals& totals = totals_[cell];
    const Bits key = mismatch_key(signature_, judged.point);
    totals.sum_of_keys += key * times;
    const std::uint64_t place = reports::place_in_cell(decode(signature_.arguments[0], judged.point[0]));
    totals.first_mismatch = std::min(totals.first_mismatch, place);
    totals.last_mismatch = std::max(totals.last_mismatch, place);
    if (totals.keys.size() < most_listed_keys) totals.keys.push_back(key & reports::Cells::key_mask);
  }
  if (seen_.empty()) return;
  const Bits index = index_of(signature_, judged.point);
  cells_.repeats_inputs = cells_.repeats_inputs || times > 1 || seen_.at(index);
  seen_.at(index) = true;
}

void CellTable::add_screened(const Point& point, const Counts& counts, Bits mismatch_keys) {
  const std::size_t cell = cell_of(point);
  cells_.swept = true;
  add_counts(cell, counts);
  totals_[cell].sum_of_keys += mismatch_keys;
  const std::array outputs = outputs_by_steps(counts);
  for (int bin = 1; bin < bin_count; ++bin) {
    if (outputs.at(bin) != 0) add_steps(cell, least_steps(bin), outputs.at(bin));
  }
}

void CellTable::add_counts(std::size_t cell, const Counts& counts) {
  cells_.inputs += counts.inputs;
  totals_[cell].inputs += counts.inputs;
  if (counts.flushed != 0) cells_.flushed[cell] += counts.flushed;
  if (counts.failed != 0) cells_.failed[cell] += counts.failed;
  if (counts.known != 0) cells_.known[cell] += counts.known;
  for (std::size_t kind = 0; kind < mismatch_kinds; ++kind) {
    const std::uint64_t count = counts.mismatches[kind] + counts.allowed_mismatches[kind];
    if (count != 0) cells_.mismatches[std::string(mismatch_names[kind])][cell] += count;
  }
}

void CellTable::add_steps(std::size_t cell, std::uint64_t steps, std::uint64_t count) {
  reports::StepsByCell& lists = *cells_.steps;
  const std::size_t width = std::bit_width(steps);
  if (lists.size() < width) lists.resize(width);
  lists[width - 1][cell] += count;
}

// The cells with the fewest mismatches list them first, so a set that has shrunk tends to be listed again.
void CellTable::name_mismatched_inputs(reports::Cells& cells) const {
  std::vector<std::pair<std::uint64_t, std::size_t>> counts_and_cells;
  for (std::size_t cell = 0; cell < totals_.size(); ++cell) {
    const std::uint64_t count = cells.mismatches_in(cell);
    if (count == 0) continue;
    if (count == totals_[cell].inputs) {
      cells.all_mismatched.push_back(cell);
    } else {
      counts_and_cells.emplace_back(count, cell);
    }
  }
  std::ranges::sort(counts_and_cells);
  std::size_t room = most_listed_keys;
  for (const auto& [count, cell] : counts_and_cells) {
    const Totals& totals = totals_[cell];
    if (!cells.swept) cells.mismatch_spans[cell] = {totals.first_mismatch, totals.last_mismatch};
    std::vector<std::uint64_t>& keys = cells.mismatch_keys[cell];
    if (totals.keys.size() == count && count <= room) {
      keys = totals.keys;
      std::ranges::sort(keys);
      room -= count;
    } else {
      keys = {totals.sum_of_keys & reports::Cells::key_mask};
    }
  }
}

bool CellTable::would_rise(const JudgedOutput& judged) const {
  const double ulp = judged.judgement.error.ulp;
  return ulp >= least_listed_ulp && ulp > cells_.max_ulp[cell_of(judged.point)];
}

reports::Cells CellTable::conclude() const {
  reports::Cells cells = cells_;
  for (const Totals& totals : totals_) cells.digests += fmt::format("{:08x}", scramble(totals.digest) >> 32);
  for (double& ulp : cells.max_ulp) {
    ulp = ulp < least_listed_ulp
              ? 0
              : std::strtod(fmt::format("{:.{}g}", ulp, reports::Cells::ulp_digits).c_str(), nullptr);
  }
  name_mismatched_inputs(cells);
  for (std::size_t cell = 0; cell < totals_.size() && !cells.failed.empty(); ++cell) {
    if (totals_[cell].inputs != 0) cells.tried[cell] = totals_[cell].inputs;
  }
  return cells;
}

}  // namespace ulpgate::harness
