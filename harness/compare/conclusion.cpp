#include "harness/compare/conclusion.hpp"

namespace ulpgate::harness {
namespace {

// The entry that is reported for the case as a whole: the first promise that bounds anything, or else what
// stands in for one.
std::optional<budgets::Entry> main_limit(const std::vector<reports::RegionResult>& regions) {
  for (const bool only_promises : {true, false}) {
    for (const reports::RegionResult& region : regions) {
      const std::optional<budgets::Entry>& entry = region.budget;
      if (entry && entry->limit.is_bounded() && !(only_promises && entry->stands_in_for_a_promise()))
        return entry;
    }
  }
  return regions.empty() ? std::nullopt : regions.front().budget;
}

reports::RegionResult region_from(const budgets::Budget& budget, budgets::Region places, const Tally& tally) {
  const auto entry_at = [&](int place) {
    return place == budgets::Region::none ? std::nullopt : std::optional(budget.entries[place]);
  };
  reports::RegionResult region{entry_at(places.promise), entry_at(places.known_failure), tally.figures()};
  reports::Figures& figures = region.figures;
  const Rule rule = budget.rule_for(places);
  if (!region.budget || !region.budget->is_bounded()) figures.unbounded = figures.inputs;
  // A small share still demands that most outputs are right.
  if (rule.ceiling.any_output && region.known_failure->max_share.value_or(1) >= 0.5)
    figures.unchecked = figures.inputs;
  if (rule.promise.max_rel >= 0) figures.max_rel = tally.largest.relative;
  return region;
}

}  // namespace

reports::CaseResult conclusion(const std::string& id, const budgets::Budget& budget, const Tallies& tallies) {
  reports::CaseResult result;
  result.id = id;
  result.exhaustive = tallies.exhaustive;
  result.left_out = tallies.left_out;

  Tally total;
  total.worst = tallies.worst;
  total.counts.mismatches[static_cast<std::size_t>(Mismatch::overrun)] = tallies.broken_guards;
  for (const auto& [places, tally] : tallies.regions) {
    total.merge(tally);
    result.regions.push_back(region_from(budget, places, tally));
  }
  result.figures = total.figures();
  result.figures.unbounded = 0;
  for (const reports::RegionResult& region : result.regions) {
    result.figures.unbounded += region.figures.unbounded;
    result.figures.unchecked += region.figures.unchecked;
  }
  if (total.unscreened != 0) result.left_out["unscreened"] = total.unscreened;
  result.budget = main_limit(result.regions);
  if (result.regions.size() == 1) {
    result.figures.max_rel = result.regions.front().figures.max_rel;
    if (!result.regions.front().known_failure) result.regions.clear();
  }
  return result;
}

}  // namespace ulpgate::harness
