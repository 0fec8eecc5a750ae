#include "reports/shares.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "budgets/json.hpp"

namespace ulpgate::reports {
namespace {

// The fixed inputs that fall under one known failure. A search goes where the errors are, so its finds would
// skew the share.
struct FixedInputs {
  double all = 0;
  double distinct = 0;
  double known = 0;
  std::vector<Region*> regions;
};

// By chance a sample holds more or fewer failures than their share of all inputs. The margin is four standard
// deviations of that count, and three inputs more for failures so rare that they are seldom drawn at all.
double sampling_margin(double share, double distinct_inputs) {
  return 4 * std::sqrt(share / distinct_inputs) + 3 / distinct_inputs;
}

}  // namespace

std::string mark_excess_shares(std::vector<Region>& regions, bool exhaustive) {
  // One entry lies over several regions where the limit under it changes.
  std::map<std::string, FixedInputs> by_entry;
  for (Region& region : regions) {
    region.over_share = false;
    if (!region.known_failure || !region.known_failure->max_share) continue;
    const Figures& figures = region.figures;
    FixedInputs& fixed = by_entry[budgets::terms_to_json(*region.known_failure).dump()];
    fixed.all += static_cast<double>(figures.inputs - figures.finds);
    fixed.distinct += static_cast<double>(figures.inputs - figures.finds - figures.repeats);
    fixed.known += static_cast<double>(figures.known - figures.known_finds);
    fixed.regions.push_back(&region);
  }
  std::string first;
  for (const auto& [terms, fixed] : by_entry) {
    if (fixed.known == 0) continue;
    const budgets::Entry& entry = fixed.regions.front()->known_failure.value();
    const double most = entry.max_share.value();
    const double share = fixed.known / fixed.all;
    if (share <= most + (exhaustive ? 0 : sampling_margin(most, fixed.distinct))) continue;
    for (Region* region : fixed.regions) region->over_share = true;
    if (!first.empty()) continue;
    first = fmt::format(
        "{:.0f} of {:.0f} inputs{} break the budget ({:.3g}%), and the known failure admits {:.3g}%: {}",
        fixed.known, fixed.all, entry.ranges.empty() ? "" : " with " + budgets::describe(entry.ranges),
        100 * share, 100 * most, entry.known_failure);
  }
  return first;
}

}  // namespace ulpgate::reports
