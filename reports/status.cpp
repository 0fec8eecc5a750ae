#include "reports/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <tuple>

namespace ulpgate::reports {
namespace {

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

std::pair<Status, std::string> status_of(const Case& result) {
  const Figures& figures = result.figures;
  if (const auto overrun = figures.mismatches.find("overrun"); overrun != figures.mismatches.end()) {
    return {Status::fail, fmt::format("{} element{} written outside the output", overrun->second,
                                      overrun->second == 1 ? " was" : "s were")};
  }
  if (figures.failed != 0) {
    return {Status::fail, fmt::format("{} of {} inputs break{} the budget", figures.failed, figures.inputs,
                                      figures.failed == 1 ? "s" : "")};
  }
  if (figures.inputs == 0) return {Status::error, "no output was judged"};
  if (figures.undecided != 0) {
    return {figures.undecided > figures.inputs / 100 ? Status::error : Status::measured,
            fmt::format("{} of {} inputs are undecided", figures.undecided, figures.inputs)};
  }
  if (figures.known != 0) return {Status::known, reasons_known(result)};
  if (figures.unbounded == figures.inputs) return {Status::measured, "no bound is promised"};
  if (figures.out_of_reach != 0) return {Status::measured, "some inputs are out of the reference's reach"};
  return {Status::pass, ""};
}

void require_budget(Case& result) {
  const bool never_bounded =
      result.status == Status::known && result.figures.unbounded == result.figures.inputs;
  if (result.status != Status::unsupported && result.status != Status::measured && !never_bounded) return;
  result.reason = "required, but " + (never_bounded ? "no bound is promised" : result.reason);
  result.status = Status::fail;
}

}  // namespace

void decide_status(Case& result) {
  std::tie(result.status, result.reason) = status_of(result);
  result.not_reproduced = reasons_not_reproduced(result.regions);
  if (result.figures.out_of_reach == 0) return;
  result.reason +=
      fmt::format("; {} inputs were checked only for NaN and range", result.figures.out_of_reach);
}

void apply_ruling(const Ruling& ruling, Case& result) {
  if (!ruling.objection.empty() && result.status != Status::error) {
    result.reason = ruling.objection + (result.status == Status::fail ? "; " + result.reason : "");
    result.status = Status::fail;
  }
  if (result.comparison) result.comparison->excused = ruling.excusable && result.is_red();
  if (ruling.required) require_budget(result);
}

}  // namespace ulpgate::reports
