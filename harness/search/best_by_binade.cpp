#include "harness/search/best_by_binade.hpp"

#include <algorithm>
#include <functional>

namespace ulpgate::harness {
namespace {

constexpr std::size_t finds_per_parent = 16;

// How near an error comes to breaking the limit, by the measure that is kindest to it.
double share_of(const Limit& limit, const Error& error) {
  if (limit.max_abs <= 0 && limit.max_rel <= 0)
    return limit.max_nearby_ulp > 0 ? error.nearby_ulp : error.ulp;
  double share = inf;
  if (limit.max_abs > 0) share = std::min(share, error.absolute / limit.max_abs);
  if (limit.max_rel > 0) share = std::min(share, error.relative / limit.max_rel);
  if (limit.max_ulp > 0) share = std::min(share, error.ulp / limit.max_ulp);
  if (limit.max_steps >= 0) share = std::min(share, error.ulp / (limit.max_steps + 0.5));
  return share;
}

}  // namespace

void BestByBinade::add(const JudgedOutput& find, double typical_share) {
  const Judgement& judgement = find.judgement;
  if (judgement.error.steps == 0 || judgement.verdict == Verdict::flushed || !find.truth) return;
  // A window that is placed near a parent may contain it, and find it again. That says nothing new about the
  // place, and would keep one lucky input among the latest finds for ever.
  if (parents_so_far_.contains(find.point)) return;
  const Signature& signature = subject_.signature;
  // An integer order has no binades, so each order is a group.
  const Type first = signature.arguments[0];
  const BinadeKey key{
      find.region,
      is_integer(first) ? find.point[0] : find.point[0] / (format_of(first).min_normal() >> splitting_bits_),
      find.truth->exponent < format_of(signature.result).emin()};
  const Scored scored{share_of(budget_.rule_for(find.region).promise, judgement.error), find.point};
  BinadeBest& binade_best = binades_[key];
  binade_best.best = std::max(binade_best.best, scored);
  binade_best.largest_ulp = std::max(binade_best.largest_ulp, judgement.error.ulp);
  binade_best.latest.push_back({scored.score * typical_share, find.point});
}

Parents BestByBinade::select(std::size_t count) {
  // A subnormal result is often rounded twice. That gives hundreds of groups the same error at once, and they
  // would crowd out a group whose error is larger but takes some rounds to find.
  const bool subnormals_apart = count >= 8;
  std::map<std::pair<budgets::Region, bool>, std::vector<BinadeBest*>> by_region;
  for (auto& [key, binade_best] : binades_)
    by_region[{std::get<budgets::Region>(key), subnormals_apart && std::get<bool>(key)}].push_back(
        &binade_best);
  for (auto& [region, ranked] : by_region) std::ranges::sort(ranked, std::greater{}, &BinadeBest::best);

  Parents parents;
  for (std::size_t rank = 0; parents.size() < std::min(count, binades_.size()); ++rank) {
    for (const auto& [region, ranked] : by_region) {
      if (rank >= ranked.size()) continue;
      std::vector<Scored>& latest = ranked[rank]->latest;
      std::ranges::sort(latest, std::greater{});
      std::vector<Point>& points =
          parents.emplace_back(Parent{{ranked[rank]->best.point}, ranked[rank]->largest_ulp}).finds;
      for (std::size_t i = 0; i * finds_per_parent < latest.size(); ++i) points.push_back(latest[i].point);
      parents_so_far_.insert(points.begin(), points.end());
    }
  }
  for (auto& [key, binade_best] : binades_) binade_best.latest.clear();
  return parents;
}

}  // namespace ulpgate::harness
