#include "reports/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <set>
#include <tuple>

#include "reports/shares.hpp"

namespace ulpgate::reports {
namespace {

using budgets::Basis;

std::string reasons_known(const Case& result) {
  std::set<std::string> reasons;
  for (const Region& region : result.regions) {
    if (region.figures.known != 0 && region.known_failure)
      reasons.insert(region.known_failure->known_failure);
  }
  return fmt::format("{}", fmt::join(reasons, "; "));
}

// The reasons of the known failures that were given the chance to fail, and did not.
std::vector<std::string> reasons_not_reproduced(const std::vector<Region>& regions) {
  std::map<std::string, std::uint64_t> failures;
  for (const Region& region : regions) {
    if (region.known_failure)
      failures[region.known_failure->known_failure] += region.figures.known + region.figures.failed;
  }
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : failures) {
    if (count == 0) reasons.push_back(reason);
  }
  return reasons;
}

// A region that no entry speaks of has the basis `none`.
std::uint64_t inputs_with_basis(const Case& result, Basis basis) {
  std::uint64_t count = 0;
  for (const Region& region : result.all_regions())
    count += (region.budget ? region.budget->basis : Basis::none) == basis ? region.figures.inputs : 0;
  return count;
}

bool has_users_limit(const Region& region) {
  return region.budget && region.budget->basis == Basis::user && region.budget->is_bounded();
}

std::uint64_t unjudged(const Figures& figures) {
  return figures.undecided + figures.out_of_reach + figures.unscreened;
}

// "3 of 65536 inputs are undecided, with x from 0.5 to 8".
std::string describe_unjudged(const Figures& figures) {
  std::vector<std::string> parts;
  for (const auto& [count, fate] :
       {std::pair(figures.undecided, "are undecided"),
        std::pair(figures.out_of_reach,
                  "are out of the reference's reach, and checked only for NaN and range"),
        std::pair(figures.unscreened, "are left unscreened, but for a sample")}) {
    if (count != 0)
      parts.push_back(fmt::format("{} of {} inputs {}", count, figures.inputs + figures.unscreened, fate));
  }
  std::string text = fmt::format("{}", fmt::join(parts, ", and "));
  if (figures.unjudged_x.size() != 2) return text;
  const auto end = [&](std::size_t i) { return std::strtod(figures.unjudged_x[i].c_str(), nullptr); };
  return text + fmt::format(", with x from {:.9g} to {:.9g}", end(0), end(1));
}

// Empty unless a user's limit was not tried on all that it is for.
std::string why_users_limit_is_unproved(const Case& result) {
  const std::vector<Region> regions = result.all_regions();
  for (const Region& region : regions) {
    if (!has_users_limit(region) || unjudged(region.figures) == 0) continue;
    return describe_unjudged(region.figures) +
           "; leave them out (with --range, or from the file that is judged), declare them \"unbounded\" in "
           "a "
           "budget file, or write the truth in another way";
  }
  std::uint64_t left_out = 0;
  for (const auto& [reason, count] : result.left_out) left_out += reason == "unscreened" ? 0 : count;
  const std::uint64_t others = result.figures.inputs + result.figures.unscreened;
  if (left_out <= others || std::ranges::none_of(regions, has_users_limit)) return "";
  return fmt::format("the truth is indeterminate at {} of {} inputs; choose others, as with --range",
                     left_out, left_out + others);
}

// Empty if every input was held to a limit, or is declared to need none.
std::string why_not_all_held(const Case& result) {
  const Figures& figures = result.figures;
  if (unjudged(figures) != 0) return describe_unjudged(figures);
  if (figures.unbounded == figures.inputs) return "no bound is promised";
  if (const std::uint64_t count = inputs_with_basis(result, Basis::none); count != 0)
    return fmt::format("{} of {} inputs have no limit", count, figures.inputs);
  if (figures.unchecked == 0) return "";
  return fmt::format("it checks nothing of {} of its {} outputs", figures.unchecked, figures.inputs);
}

std::pair<Status, std::string> status_of(const Case& result, const std::string& excess_share) {
  const Figures& figures = result.figures;
  if (const auto overrun = figures.mismatches.find("overrun"); overrun != figures.mismatches.end()) {
    return {Status::fail, fmt::format("{} element{} written outside the output", overrun->second,
                                      overrun->second == 1 ? " was" : "s were")};
  }
  if (figures.failed != 0) {
    return {Status::fail, fmt::format("{} of {} inputs break{} the budget", figures.failed, figures.inputs,
                                      figures.failed == 1 ? "s" : "")};
  }
  if (!excess_share.empty()) return {Status::fail, excess_share};
  if (std::string why = why_users_limit_is_unproved(result); !why.empty())
    return {Status::fail, std::move(why)};
  if (figures.inputs == 0) return {Status::error, "no output was judged"};
  if (figures.undecided > figures.inputs / 100) return {Status::error, describe_unjudged(figures)};
  if (figures.known != 0) {
    const bool has_gaps = unjudged(figures) != 0 || figures.unchecked != 0;
    return {Status::known, reasons_known(result) + (has_gaps ? "; " + why_not_all_held(result) : "")};
  }
  if (std::string why = why_not_all_held(result); !why.empty()) return {Status::measured, std::move(why)};
  if (inputs_with_basis(result, Basis::floor) != 0)
    return {Status::measured, "no bound is promised; it is within the floor"};
  if (inputs_with_basis(result, Basis::observed) != 0)
    return {Status::measured, "no bound is promised; it is within its observed limit"};
  return {Status::pass, ""};
}

}  // namespace

void decide_status(Case& result) {
  std::tie(result.status, result.reason) =
      status_of(result, mark_excess_shares(result.regions, result.exhaustive));
  result.not_reproduced = reasons_not_reproduced(result.regions);
}

std::string why_requirement_is_unmet(const Case& result) {
  if (!result.ran()) return result.reason;
  // A tensor is only measured where its bound is too wide to tell anything.
  return result.tensor && result.status == Status::measured ? result.reason : why_not_all_held(result);
}

void apply_ruling(const Ruling& ruling, Case& result) {
  if (!ruling.objection.empty() && result.status != Status::error) {
    result.reason = ruling.objection + (result.status == Status::fail ? "; " + result.reason : "");
    result.status = Status::fail;
  }
  if (result.comparison) result.comparison->excused = ruling.excusable && result.is_red();
  if (!ruling.required || result.is_red()) return;
  if (const std::string why = why_requirement_is_unmet(result); !why.empty()) {
    result.status = Status::fail;
    result.reason = "required, but " + why;
  }
}

}  // namespace ulpgate::reports
