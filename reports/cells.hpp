// A case's fixed inputs, by the sign and exponent of the first argument. Stored reports are compared cell by
// cell, so a grid must never change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::reports {

// A screen ranks its inputs only so well, so a sweep's largest error can fall short by this many ulp.
constexpr double ranking_noise = 0.005;

// Cells lie in the order of the number line. The first and the last hold what is not finite.
class CellGrid {
 public:
  // f16, f32 or f64. Throws BadInput.
  static const CellGrid& named(std::string_view name);

  std::size_t size() const { return 2 * edges_.size(); }
  std::size_t cell_of(double value) const;
  bool is_negative(std::size_t cell) const { return cell < edges_.size(); }
  bool is_finite(std::size_t cell) const { return cell != 0 && cell + 1 != size(); }
  // The end nearer zero, which is included, and the other, which is not.
  double inner(std::size_t cell) const;
  double outer(std::size_t cell) const;

 private:
  CellGrid(int emin, int emax);
  double edge(std::size_t cell, std::size_t further) const;

  std::vector<double> edges_;  // from zero to infinity
};

using CountsByCell = std::map<std::size_t, std::uint64_t>;
// Item n counts the outputs that are at least 2^n steps off, and fewer than twice that.
using StepsByCell = std::vector<CountsByCell>;
using KeysByCell = std::map<std::size_t, std::vector<std::uint64_t>>;

// What the inputs of the quick effort gave in a run at full effort. A quick run can tell from it whether any
// of its bits have changed.
struct QuickSample {
  std::string digest;
  std::string input_digest;
  std::optional<StepsByCell> steps{};  // only of a sweep, whose own counts are coarse
};

// Orders the inputs of one cell by their first argument: the encoding of its magnitude as an f32.
std::uint64_t place_in_cell(double x);

struct Cells {
  static constexpr std::size_t digest_digits = 8;
  static constexpr int ulp_digits = 5;
  static constexpr std::uint64_t key_mask = 0xffffff;

  std::string grid;
  std::uint64_t inputs = 0;
  std::uint64_t max_steps = 0;
  std::string digests;  // side by side
  std::vector<double> max_ulp;
  std::map<std::string, CountsByCell> mismatches;  // by kind, allowed or not
  CountsByCell flushed;
  CountsByCell failed;
  CountsByCell tried{};  // only of a case in which some failed, for `draft` to find their share

  // A report that has no `steps` has none of the fields from here on.
  std::optional<StepsByCell> steps{};
  bool swept = false;           // `steps` is then no finer than the case's histogram
  bool repeats_inputs = false;  // some input of up to 16 bits was counted more than once
  CountsByCell known{};
  // Which inputs had a mismatch. A key is a hash of an input. A cell that is not in `all_mismatched` has
  // either one key for each of its mismatches, or only the sum of those keys.
  std::vector<std::size_t> all_mismatched{};
  KeysByCell mismatch_keys{};
  KeysByCell mismatch_spans{};  // the least and the greatest `place_in_cell` among them; not of a sweep
  std::optional<QuickSample> quick{};

  std::string_view digest(std::size_t cell) const {
    return std::string_view(digests).substr(cell * digest_digits, digest_digits);
  }
  std::uint64_t mismatches_in(std::size_t cell) const;
  // Throws BadInput unless the lists fit the grid.
  void check() const;
};

// 0 for a key that is not there.
std::uint64_t count_in(const auto& counts, const auto& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

std::uint64_t sum_of(const auto& counts) {
  std::uint64_t sum = 0;
  for (const auto& [key, count] : counts) sum += count;
  return sum;
}

std::vector<std::size_t> changed_cells(const Cells& before, const Cells& after);

}  // namespace ulpgate::reports
