#include "gate/shares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "budgets/json.hpp"

namespace ulpgate::gate {
namespace {

// The fixed inputs that fall under one known failure. A search goes where the errors are, so its finds would
// skew the share.
struct FixedInputs {
  double all = 0;
  double distinct = 0;
  double known = 0;
  std::vector<reports::RegionResult*> regions;
};

// Whether some input may be in both entries' ranges. A magnitude is taken to reach both signs.
bool may_overlap(const budgets::Entry& one, const budgets::Entry& other) {
  const auto apart = [](const budgets::Range& a, const budgets::Range& b) {
    if (a.argument != b.argument) return false;
    if (is_nan(a.low) || is_nan(b.low)) return is_nan(a.low) != is_nan(b.low);
    const auto is_off = [&](double low, double high) { return high < b.low || b.high < low; };
    return is_off(a.low, a.high) && (a.of_magnitude == b.of_magnitude || is_off(-a.high, -a.low));
  };
  return std::ranges::none_of(one.ranges, [&](const budgets::Range& own) {
    return std::ranges::any_of(other.ranges, [&](const budgets::Range& range) { return apart(own, range); });
  });
}

// A user's entry may take a part of a known failure's range. If that part is one where it seldom fails, the
// rest has a higher share than the whole, with no fault of the kernel's. So what the user's entries hold
// still counts as part of the whole.
double inputs_taken_from(const budgets::Entry& entry, const FixedInputs& own,
                         const std::vector<reports::RegionResult>& regions) {
  double taken = 0;
  for (const reports::RegionResult& region : regions) {
    if (std::ranges::find(own.regions, &region) != own.regions.end()) continue;
    const auto takes = [&](const std::optional<budgets::Entry>& other) {
      return other && other->basis == budgets::Basis::user && may_overlap(entry, *other);
    };
    // A user's own known failure lies on top of their limits.
    if (takes(region.known_failure) || (entry.basis != budgets::Basis::user && takes(region.budget)))
      taken += static_cast<double>(region.figures.inputs - region.figures.finds);
  }
  return taken;
}

// By chance a sample holds more or fewer failures than their share of all inputs. The margin is four standard
// deviations of that count, and three inputs more for failures so rare that they are seldom drawn at all.
double sampling_margin(double share, double distinct_inputs) {
  return 4 * std::sqrt(share / distinct_inputs) + 3 / distinct_inputs;
}

}  // namespace

std::string mark_excess_shares(std::vector<reports::RegionResult>& regions, bool exhaustive) {
  // One entry lies over several regions where the limit under it changes.
  std::map<std::string, FixedInputs> by_entry;
  for (reports::RegionResult& region : regions) {
    region.over_share = false;
    if (!region.known_failure || !region.known_failure->max_share) continue;
    const reports::Figures& figures = region.figures;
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
    const double all = fixed.all + inputs_taken_from(entry, fixed, regions);
    const double share = fixed.known / all;
    if (share <= most + (exhaustive || most == 0 ? 0 : sampling_margin(most, fixed.distinct))) continue;
    for (reports::RegionResult* region : fixed.regions) region->over_share = true;
    if (!first.empty()) continue;
    first = fmt::format(
        "{:.0f} of {:.0f} inputs{} break the budget ({:.3g}%), and the known failure admits {:.3g}%: {}",
        fixed.known, all, entry.ranges.empty() ? "" : " with " + budgets::describe(entry.ranges), 100 * share,
        100 * most, entry.known_failure);
  }
  return first;
}

}  // namespace ulpgate::gate
