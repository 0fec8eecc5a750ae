// One place that a round of the search tries, and what a scan found there.
#pragma once

#include <optional>

#include "harness/search/fit.hpp"

namespace ulpgate::harness {

struct Turn {
  Point place{};
  double aim = 0;  // an error in ulps that a fused scan is to improve on, or 0 for it to try inputs evenly
  std::optional<Fit> fit{};  // none if no window fits around the place
  screen::Slice slice{};
  Point worst{};  // the input whose error is the slice's worst
};

}  // namespace ulpgate::harness
