// A case's fixed inputs, by the sign and exponent of the first argument. Stored reports are compared cell by
// cell, so a grid must never change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::reports {

// Cells lie in the order of the number line. The first and the last hold what is not finite.
class Grid {
 public:
  // f16, f32 or f64. Throws BadInput.
  static const Grid& named(std::string_view name);

  std::size_t size() const { return 2 * edges_.size(); }
  std::size_t cell_of(double value) const;
  bool is_negative(std::size_t cell) const { return cell < edges_.size(); }
  bool is_finite(std::size_t cell) const { return cell != 0 && cell + 1 != size(); }
  // The end nearer zero, which is included, and the other, which is not.
  double inner(std::size_t cell) const;
  double outer(std::size_t cell) const;

 private:
  Grid(int emin, int emax);
  double edge(std::size_t cell, std::size_t further) const;

  std::vector<double> edges_;  // from zero to infinity
};

using CountsByCell = std::map<std::size_t, std::uint64_t>;

struct Cells {
  static constexpr std::size_t digest_digits = 8;
  static constexpr int ulp_digits = 5;

  std::string grid;
  std::uint64_t inputs = 0;
  std::uint64_t max_steps = 0;
  std::string digests;  // side by side
  std::vector<double> max_ulp;
  std::map<std::string, CountsByCell> mismatches;  // by kind, allowed or not
  CountsByCell flushed;
  CountsByCell failed;

  std::string_view digest(std::size_t cell) const {
    return std::string_view(digests).substr(cell * digest_digits, digest_digits);
  }
  // Throws BadInput unless the lists fit the grid.
  void check() const;
};

std::vector<std::size_t> changed_cells(const Cells& before, const Cells& after);

}  // namespace ulpgate::reports
