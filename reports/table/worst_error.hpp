// A region's worst error in the measure of its bound, where it occurs, and how far it is from the bound.
#pragma once

#include <optional>
#include <string>

#include "reports/table/regions.hpp"

namespace ulpgate::reports::table {

struct WorstError {
  // "steps", "ulp", "ulp nearby", "abs", "rel", or for a tensor "of the bound", whose limit is 1. Where there
  // is no bound it is "ulp".
  std::string measure;
  double size = 0;
  std::optional<double> limit;  // none where there is no bound, or it moves with x
  std::string text;             // "2 steps", "4.04e-07 abs"
  // The input at which `size` is reached. A report lists the worst inputs by ulp, so for another measure it
  // may know only the range that holds the input, or nothing.
  const Sample* input = nullptr;
  std::string input_range;

  // The part of the limit that is not used, which is negative if the error is over it.
  std::optional<double> room() const;
};

// Of a bound with several measures, any one of which may be met, this takes the one with the most room. The
// result points into `region`.
WorstError worst_error(const BoundRegion& region, const CaseResult& result);

}  // namespace ulpgate::reports::table
