#include "reports/cells.hpp"

#include <algorithm>
#include <array>

#include "numbers/exact.hpp"
#include "numbers/portable.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {

CellGrid::CellGrid(int emin, int emax) : edges_{0} {
  // A cell for each of f64's exponents would make a report several times as large.
  const int finest = emax > 127 ? 64 : 127;
  for (int exponent = emin; exponent <= emax; ++exponent) {
    if (exponent == emin || std::abs(exponent) <= finest || exponent % 16 == 0)
      edges_.push_back(power_of_two(exponent));
  }
  edges_.push_back(inf);
}

const CellGrid& CellGrid::named(std::string_view name) {
  static const std::array grids{CellGrid(-14, 15), CellGrid(-126, 127), CellGrid(-1022, 1023)};
  return grids.at(choose("grid", name, {"f16", "f32", "f64"}));
}

std::size_t CellGrid::cell_of(double value) const {
  // Where every exponent has a cell, the exponent gives it at once.
  const double size = magnitude(value);
  const auto field = [](double x) { return static_cast<std::size_t>(bit_cast<Bits>(x) >> 52); };
  std::size_t outward = field(size) - field(edges_[1]) + 2;
  const bool is_right =
      outward > 0 && outward < edges_.size() && edges_[outward - 1] <= size && size < edges_[outward];
  if (!is_right) outward = std::ranges::upper_bound(edges_, size) - edges_.begin();
  return ulpgate::is_negative(value) ? edges_.size() - outward : edges_.size() - 1 + outward;
}

double CellGrid::edge(std::size_t cell, std::size_t further) const {
  const std::size_t place = (is_negative(cell) ? edges_.size() - 1 - cell : cell - edges_.size()) + further;
  if (place == edges_.size()) return not_a_number;
  return is_negative(cell) ? -edges_[place] : edges_[place];
}

double CellGrid::inner(std::size_t cell) const { return edge(cell, 0); }
double CellGrid::outer(std::size_t cell) const { return edge(cell, 1); }

std::uint64_t Cells::mismatches_in(std::size_t cell) const {
  std::uint64_t count = 0;
  for (const auto& [kind, counts] : mismatches) count += count_in(counts, cell);
  return count;
}

std::uint64_t place_in_cell(double x) { return round_to(format_of(Type::f32), magnitude(x)); }

void Cells::check() const {
  const std::size_t size = CellGrid::named(grid).size();
  const auto fits = [&](const auto& by_cell) { return by_cell.empty() || by_cell.rbegin()->first < size; };
  const auto steps_fit = [&](const std::optional<StepsByCell>& lists) {
    return !lists || (lists->size() <= 64 && std::ranges::all_of(*lists, fits));
  };
  if (max_ulp.size() != size || digests.size() != size * digest_digits || !fits(flushed) || !fits(failed) ||
      !fits(known) || !fits(mismatch_keys) || !steps_fit(steps) || (quick && !steps_fit(quick->steps)) ||
      !std::ranges::all_of(all_mismatched, [&](std::size_t cell) { return cell < size; }) ||
      !std::ranges::all_of(mismatches, [&](const auto& kind) { return fits(kind.second); })) {
    throw BadInput("its lists do not fit its grid");
  }
}

std::vector<std::size_t> changed_cells(const Cells& before, const Cells& after) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < after.max_ulp.size(); ++cell) {
    if (before.digest(cell) != after.digest(cell)) cells.push_back(cell);
  }
  return cells;
}

}  // namespace ulpgate::reports
