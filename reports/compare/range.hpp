// Decides whether a case got worse in one range of its inputs: a cell, a band, or all of them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "reports/compare/conditions.hpp"
#include "reports/compare/differences.hpp"

namespace ulpgate::reports {

// How many outputs were how many steps off.
struct StepCounts {
  std::map<std::uint64_t, std::uint64_t> bins;  // by the fewest steps that each holds
  bool coarse = false;                          // the bins are a histogram's, and not every power of two
  // They are of a sample that went with a sweep. Where the sweep has counted all inputs, a sample's count can
  // only mislead, so just the bins that the sweep lacks are looked at.
  bool beside_a_sweep = false;
};

struct RangeFigures {
  double ulp = 0;
  std::map<std::string, std::uint64_t> faults{};  // outputs whose error has no size, by what they are called
  std::uint64_t failed = 0;
  std::optional<std::uint64_t> known{};
  std::optional<StepCounts> steps{};
};

// Without `known` and `steps`.
RangeFigures figures_in(const Figures& figures);
RangeFigures figures_in(const Cells& cells, std::size_t cell);
StepCounts steps_in(const StepsByCell& steps, std::size_t cell);
StepCounts steps_in(const std::vector<Bin>& histogram);
// Only the outputs whose error has no size.
RangeFigures faults_in(const Figures& figures);

// Up to half an ulp is correct rounding, and a cell keeps five digits.
inline bool exceeds(double ulp, double than, double slack) {
  return ulp > 0.5 && ulp > than * 1.0001 + slack;
}

// `place` ends each reason, as in " for x in [1, 2)".
Differences compare_range(const std::string& place, const RangeFigures& before, const RangeFigures& after,
                          const Conditions& conditions);

}  // namespace ulpgate::reports
