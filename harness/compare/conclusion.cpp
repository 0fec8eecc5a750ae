#include "harness/compare/conclusion.hpp"

#include "reports/status.hpp"

namespace ulpgate::harness {
namespace {

// The entry that speaks for the case as a whole: the first that bounds anything.
std::optional<budgets::Entry> main_promise(const std::vector<reports::Region>& regions) {
  for (const reports::Region& region : regions) {
    if (region.budget && region.budget->limit.is_bounded()) return region.budget;
  }
  return regions.empty() ? std::nullopt : regions.front().budget;
}

}  // namespace

reports::Case conclusion(const std::string& id, const budgets::Budget& budget, reports::Figures total,
                         const FiguresByRegion& regions) {
  const auto entry_at = [&](int place) {
    return place == budgets::Region::none ? std::nullopt : std::optional(budget.entries[place]);
  };
  reports::Case result;
  result.id = id;
  result.figures = std::move(total);
  for (const auto& [region, figures] : regions)
    result.regions.push_back({entry_at(region.promise), entry_at(region.known_failure), figures});
  result.budget = main_promise(result.regions);
  decide_status(result);
  if (result.regions.size() == 1) {
    result.figures.max_rel = result.regions.front().figures.max_rel;
    if (!result.regions.front().known_failure) result.regions.clear();
  }
  return result;
}

}  // namespace ulpgate::harness
