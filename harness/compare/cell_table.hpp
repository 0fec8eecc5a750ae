// Adds up a case's digests and errors by the sign and exponent of its first argument.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/compare/certify.hpp"
#include "reports/cells.hpp"
#include "screens/counts.hpp"

namespace ulpgate::harness {

class CellTable {
 public:
  explicit CellTable(const Signature& signature);

  std::size_t cell_of(const Point& point) const;

  void add_digest(const Point& point, Bits term) { totals_[cell_of(point)].digest += term; }
  // If `times` is 0, the screen has counted the output already, and only the size of its error is taken.
  void add(const JudgedOutput& judged, std::uint64_t times);
  // What the screen counted in the point's cell, and the sum of its mismatches' keys.
  void add_screened(const Point& point, const Counts& counts, Bits mismatch_keys);

  // Whether `add` would raise a largest error in ulps that a report shows.
  bool would_rise(const JudgedOutput& judged) const;
  const reports::StepsByCell& steps() const { return cells_.steps.value(); }
  reports::Cells conclude() const;

 private:
  struct Totals {
    Bits digest = 0;
    std::uint64_t inputs = 0;
    Bits sum_of_keys = 0;
    std::uint64_t first_mismatch = ~std::uint64_t{0};
    std::uint64_t last_mismatch = 0;
    std::vector<std::uint64_t> keys;  // the first few; a screen gives none
  };

  void add_counts(std::size_t cell, const Counts& counts);
  void add_steps(std::size_t cell, std::uint64_t steps, std::uint64_t count);
  void name_mismatched_inputs(reports::Cells& cells) const;

  Signature signature_;
  reports::Cells cells_;
  const reports::CellGrid* grid_;
  std::vector<Totals> totals_;
  std::vector<bool> seen_;  // by input, for inputs of up to 16 bits
};

}  // namespace ulpgate::harness
