#include "reports/draft_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>

#include "reports/models.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

constexpr std::size_t most_ranges = 4;
// Neighbouring ranges whose limits are within this factor differ by chance as much as by nature.
constexpr double alike = 4;
// A user's kernel that is further off than this is taken to cancel.
constexpr double many_ulps = budgets::floor_in_ulps(format_of(Type::f32));

// The worst errors where x is from `low` to `high`.
struct ErrorsInInterval {
  double low = 0;
  double high = 0;
  double ulp = 0;
  double nearby_ulp = 0;
  double absolute = 0;

  void take(const ErrorsInInterval& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    ulp = std::max(ulp, other.ulp);
    nearby_ulp = std::max(nearby_ulp, other.nearby_ulp);
    absolute = std::max(absolute, other.absolute);
  }
};

// What all the reports saw of one case.
struct CaseObservations {
  const CaseResult* first = nullptr;
  std::map<double, ErrorsInInterval> stretches;  // by `low`
  ErrorsInInterval whole;
  std::optional<double> floor;
  bool breaks_floor = false;
};

// Twice the error, rounded up to two digits.
double with_room(double error) {
  if (error == 0) return 0;
  const double unit = std::pow(10, std::floor(std::log10(2 * error)) - 1);
  return std::min(std::strtod(fmt::format("{:.2g}", std::ceil(2 * error / unit) * unit).c_str(), nullptr),
                  9.9e299);
}

// A correctly rounded result is half an ulp off, whether or not a sample shows it.
double ulps_with_room(double ulp) { return with_room(std::max(ulp, 0.5)); }

bool lacks_a_promise(const RegionResult& region) { return !region.budget || !region.budget->is_a_promise(); }

void add_bands(const CaseResult& result, CaseObservations& seen) {
  const bool is_plain = result.regions.size() <= 1 && result.figures.failed + result.figures.known == 0;
  for (const Band& band : result.unpromised.empty() && is_plain ? result.by_input : result.unpromised) {
    if (band.argument != "x") continue;
    const double inner = std::strtod(band.from.c_str(), nullptr);
    const double outer = std::strtod(band.to.c_str(), nullptr);
    const ErrorsInInterval stretch{std::fmin(inner, outer), std::fmax(inner, outer), band.max_ulp,
                                   band.max_nearby_ulp.value_or(band.max_ulp), band.max_abs};
    seen.whole.take(stretch);
    if (std::isfinite(inner)) seen.stretches.try_emplace(stretch.low, stretch).first->second.take(stretch);
  }
  // A report lists no bands if every result is correctly rounded.
  if (is_plain && result.by_input.empty()) seen.whole.take({.ulp = result.figures.max_ulp});
}

// Joins the two neighbours that are most alike, until few are left and those differ.
std::vector<ErrorsInInterval> joined(const std::map<double, ErrorsInInterval>& bands,
                                     double ErrorsInInterval::* measure) {
  std::vector<ErrorsInInterval> stretches;
  std::vector<double> least;  // of the bands in each, so that a slow rise is not joined step by step
  for (const auto& [low, band] : bands) {
    stretches.push_back(band);
    least.push_back(std::max(band.*measure, 0.5));
  }
  const auto spread_after = [&](std::size_t i) {
    return std::max(stretches[i].*measure, stretches[i + 1].*measure) / std::min(least[i], least[i + 1]);
  };
  while (stretches.size() > 1) {
    std::size_t best = 0;
    for (std::size_t i = 1; i + 1 < stretches.size(); ++i)
      best = spread_after(i) < spread_after(best) ? i : best;
    if (stretches.size() <= most_ranges && spread_after(best) > alike) break;
    stretches[best].take(stretches[best + 1]);
    least[best] = std::min(least[best], least[best + 1]);
    stretches.erase(stretches.begin() + static_cast<std::ptrdiff_t>(best) + 1);
    least.erase(least.begin() + static_cast<std::ptrdiff_t>(best) + 1);
  }
  return stretches;
}

// An observed limit is in plain ulps, unless the errors are large only beside the function's zeros.
Limit observed_limit(const ErrorsInInterval& stretch, bool beside_zeros, double floor, double most) {
  const double size = ulps_with_room(beside_zeros ? stretch.nearby_ulp : stretch.ulp);
  if (size > most) return {.max_nearby_ulp = floor};
  return beside_zeros ? Limit{.max_nearby_ulp = size} : Limit{.max_ulp = size};
}

// Where a user's kernel cancels, its error in ulps says little, and its absolute error more.
Limit own_limit(const ErrorsInInterval& stretch) {
  if (stretch.ulp <= many_ulps || stretch.absolute >= 1) return {.max_ulp = ulps_with_room(stretch.ulp)};
  return {.max_abs = with_room(stretch.absolute)};
}

std::vector<budgets::Entry> entries_for(const CaseObservations& seen) {
  const bool beside_zeros = seen.floor && seen.whole.ulp > alike * std::max(seen.whole.nearby_ulp, 0.5);
  double ErrorsInInterval::* const measure =
      beside_zeros ? &ErrorsInInterval::nearby_ulp : &ErrorsInInterval::ulp;
  // With several arguments, the size of the first does not say where the errors are.
  const std::vector<Sample>& samples = seen.first->figures.worst;
  const bool is_unary = !samples.empty() && samples.front().args.size() == 1;
  std::vector<ErrorsInInterval> stretches =
      is_unary ? joined(seen.stretches, measure) : std::vector<ErrorsInInterval>();
  if (stretches.size() < 2) stretches = {seen.whole};

  // With several arguments, errors that come near the floor or lead up to a break of it have a long tail, of
  // which another sample would find more. The floor then stays the limit.
  const double floor = seen.floor.value_or(inf);
  const double most = is_unary ? floor : std::min(floor / 8, seen.breaks_floor ? 32 : inf);

  // The tightest is for all inputs, those that are not finite included. The others lie on it, the loosest
  // last.
  std::ranges::stable_sort(stretches, {}, measure);
  std::vector<budgets::Entry> entries;
  for (const ErrorsInInterval& stretch : stretches) {
    budgets::Entry entry;
    entry.limit = seen.floor ? observed_limit(stretch, beside_zeros, floor, most) : own_limit(stretch);
    entry.basis = seen.floor ? budgets::Basis::observed : budgets::Basis::promised;
    if (!entries.empty()) entry.ranges = {{0, false, stretch.low + 0.0, stretch.high + 0.0}};
    if (entries.empty() || budgets::describe(entry.limit) != budgets::describe(entries.front().limit))
      entries.push_back(entry);
  }
  if (seen.floor && entries.front().limit.max_nearby_ulp == seen.floor) return {};
  return entries;
}

// The floor of a case of the catalogue follows from the type in its id, which is its fourth part.
std::optional<double> floor_of(const std::string& id) {
  for (const auto& [name, type] :
       {std::pair("/f16/", Type::f16), std::pair("/bf16/", Type::bf16), std::pair("/f32/", Type::f32),
        std::pair("/c64/", Type::f32), std::pair("/f64/", Type::f64), std::pair("/c128/", Type::f64)}) {
    if ((id + "/").find(name) != std::string::npos) return budgets::floor_in_ulps(format_of(type));
  }
  return std::nullopt;
}

}  // namespace

BudgetDraft draft_limits(const std::vector<Report>& reports) {
  std::vector<std::string> ids;
  std::map<std::string, CaseObservations> seen;
  BudgetDraft draft;
  for (const Report& report : reports) {
    for (const CaseResult& result : report.cases) {
      const bool has_sizes = !result.tensor && !result.figures.worst.empty();
      if (!has_sizes || std::ranges::none_of(result.all_regions(), lacks_a_promise)) continue;
      CaseObservations& own = seen[result.id];
      if (own.first == nullptr) {
        ids.push_back(result.id);
        own.first = &result;
        if (!is_users_own(result.id)) own.floor = floor_of(result.id);
      }
      for (const CaseResult& each : distinct_results(result)) {
        add_bands(each, own);
        own.breaks_floor |= each.figures.max_nearby_ulp.value_or(each.figures.max_ulp) > own.floor;
      }
      if (result.is_red() && &report == &reports.front())
        draft.left_out.push_back(
            fmt::format("{}: no limit covers what failed: {}", result.id, result.reason));
    }
  }
  // Cases with the same limits share their entries.
  struct Group {
    std::vector<std::string> ids;
    std::vector<budgets::Entry> entries;
  };
  std::map<std::string, Group> groups;
  for (const std::string& id : ids) {
    const CaseObservations& own = seen.at(id);
    if (own.stretches.empty() && !own.first->regions.empty() && own.first->figures.misrounded != 0) {
      draft.left_out.push_back(
          id + ": its report does not tell the errors that fail from the others; run it again");
      continue;
    }
    const std::vector<budgets::Entry> entries = entries_for(own);
    if (entries.empty())
      draft.left_out.push_back(id + ": its errors come near the floor, which stays its limit");
    std::string terms = library_of(id);
    for (const budgets::Entry& entry : entries)
      terms += budgets::describe(entry.ranges) + budgets::describe_terms(entry);
    groups.try_emplace(terms, Group{{}, entries}).first->second.ids.push_back(id);
  }
  for (const auto& [terms, group] : groups) {
    for (const budgets::Entry& entry : group.entries) draft.add(group.ids, entry, reports.front());
  }
  return draft;
}

std::string proposed_flags(const CaseResult& result) {
  if (!is_users_own(result.id) || !result.ran() || result.figures.unbounded != result.figures.inputs)
    return "";
  // One ulp of a narrow result is so much that rounding toward zero would keep to it.
  static const std::vector<std::string> with_narrow_results{"*/to_e[0-9]m*", "*/e[0-9]m[0-9]",
                                                            "*/e[0-9]m[0-9]fnuz"};
  if (matches_any(with_narrow_results, result.id))
    return fmt::format("--max-steps {}", result.figures.max_steps);
  CaseObservations seen;
  double max_ulp = 0;
  for (const CaseResult& each : distinct_results(result)) {
    add_bands(each, seen);
    max_ulp = std::max(max_ulp, each.figures.max_ulp);
  }
  ErrorsInInterval sound;
  ErrorsInInterval cancelling;
  for (const auto& [low, band] : seen.stretches) (band.ulp <= many_ulps ? sound : cancelling).take(band);
  if (cancelling.ulp == 0 || own_limit(cancelling).max_abs < 0)
    return fmt::format("--max-ulp {:g}", ulps_with_room(max_ulp));
  return fmt::format("--max-ulp {:g} --max-abs {:g}", ulps_with_room(sound.ulp),
                     with_room(cancelling.absolute));
}

}  // namespace ulpgate::reports
