#include "gate/status.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <set>
#include <tuple>

#include "gate/model_disagreement.hpp"
#include "gate/shares.hpp"
#include "reports/models.hpp"

namespace ulpgate::gate {
namespace {

using budgets::Basis;
using reports::CaseResult;
using reports::Figures;
using reports::RegionResult;
using reports::Status;

std::string reasons_known(const CaseResult& result) {
  std::set<std::string> reasons;
  for (const RegionResult& region : result.regions) {
    if (region.figures.known != 0 && region.known_failure)
      reasons.insert(region.known_failure->known_failure);
  }
  return fmt::format("{}", fmt::join(reasons, "; "));
}

// The reasons of the known failures that were given the chance to fail, and did not.
std::vector<std::string> reasons_not_reproduced(const std::vector<RegionResult>& regions) {
  std::map<std::string, std::uint64_t> failures;
  for (const RegionResult& region : regions) {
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
std::uint64_t inputs_with_basis(const CaseResult& result, Basis basis) {
  std::uint64_t count = 0;
  for (const RegionResult& region : result.all_regions())
    count += (region.budget ? region.budget->basis : Basis::none) == basis ? region.figures.inputs : 0;
  return count;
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
std::string why_users_limit_is_unproved(const CaseResult& result) {
  const std::vector<RegionResult> regions = result.all_regions();
  for (const RegionResult& region : regions) {
    if (!region.has_users_limit() || unjudged(region.figures) == 0) continue;
    if (result.tensor) {
      return describe_unjudged(region.figures) +
             ": the declared arithmetic may overflow or lose every digit there, or an infinity leaves the "
             "result open";
    }
    return describe_unjudged(region.figures) +
           "; leave them out (with --range, or from the file that is judged), declare them \"unbounded\" in "
           "a "
           "budget file, or write the truth in another way";
  }
  std::uint64_t left_out = 0;
  for (const auto& [reason, count] : result.left_out) left_out += reason == "unscreened" ? 0 : count;
  const std::uint64_t others = result.figures.inputs + result.figures.unscreened;
  if (left_out <= others || std::ranges::none_of(regions, &RegionResult::has_users_limit)) return "";
  return fmt::format("the truth is indeterminate at {} of {} inputs; choose others, as with --range",
                     left_out, left_out + others);
}

// Empty if every input was held to a limit, or is declared to need none.
std::string why_not_all_held(const CaseResult& result) {
  const Figures& figures = result.figures;
  if (unjudged(figures) != 0) return describe_unjudged(figures);
  if (figures.unbounded == figures.inputs) return "no bound is promised";
  if (const std::uint64_t count = inputs_with_basis(result, Basis::none); count != 0)
    return fmt::format("{} of {} inputs have no limit", count, figures.inputs);
  if (figures.unchecked == 0) return "";
  return fmt::format("it checks nothing of {} of its {} outputs", figures.unchecked, figures.inputs);
}

std::pair<Status, std::string> status_by_figures(CaseResult& result) {
  const std::string excess_share = mark_excess_shares(result.regions, result.exhaustive);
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

Status status_of_first_pass(CaseResult result) {
  result.figures = result.observations.first_pass_figures;
  result.regions = result.observations.first_pass_regions;
  return status_by_figures(result).first;
}

std::pair<Status, std::string> status_by_figures_and_observations(CaseResult& result) {
  const reports::Observations& seen = result.observations;
  auto [status, reason] = status_by_figures(result);
  if (!seen.harness_fault.empty()) return {Status::error, seen.harness_fault};
  if (!seen.second_pass.empty() && status_of_first_pass(result) != status)
    reason = seen.second_pass + ": " + reason;

  if (status == Status::fail) {
    if (result.tensor && !result.tensor->probes.empty())
      reason += fmt::format("; {}", fmt::join(result.tensor->probes, ", "));
  } else if (seen.breaks_promise_to_repeat) {
    return {Status::fail, "the same call gave other bits, and the budget demands that it repeats"};
  } else if (seen.zeros_would_pass) {
    return {Status::fail,
            "it checks nothing: on these data, with this arithmetic, zeros would have passed too"};
  } else if (status == Status::pass && !seen.declined_shapes.empty()) {
    return {Status::measured, seen.declined_shapes};
  } else if (status == Status::pass && result.tensor && result.tensor->strength &&
             result.tensor->strength->shapes_where_zeros_pass != 0) {
    return {Status::measured,
            fmt::format("at {} of {} shapes the declared arithmetic lets even zeros pass",
                        result.tensor->strength->shapes_where_zeros_pass, result.tensor->shapes)};
  } else if (status == Status::pass && seen.transform_loses_bits) {
    return {Status::measured, "it is within its bound, but only " + result.tensor.value().probes.back()};
  } else if (status == Status::pass && seen.outputs_with_vacuous_bound != 0) {
    return {
        Status::measured,
        fmt::format("for {} outputs the bound is as large as the sum of the terms' sizes, and checks nothing",
                    seen.outputs_with_vacuous_bound)};
  }

  if (!seen.non_uniformity.empty())
    reason = seen.non_uniformity + (result.figures.failed != 0 ? "the values are not uniform" : reason);
  if (!seen.trait_faults.empty() || !seen.trait_gaps.empty()) {
    std::vector<std::string> remarks = seen.trait_faults;
    if (status == Status::measured) remarks.push_back(reason);
    remarks.insert(remarks.end(), seen.trait_gaps.begin(), seen.trait_gaps.end());
    reason = fmt::format("{}", fmt::join(remarks, "; "));
  }
  for (const std::string& location : seen.locations) reason += "; " + location;
  return {status, reason};
}

// Figures of a part of a case must not be read as those of the whole.
void drop_figures(CaseResult& result) {
  CaseResult bare = without_figures(result.id, result.cause.value(), result.observations.why_not_run);
  bare.model = std::move(result.model);
  bare.approximations = std::move(result.approximations);
  bare.other_models = std::move(result.other_models);
  bare.check = std::move(result.check);
  bare.comparison = std::move(result.comparison);
  bare.seconds = result.seconds;
  bare.spoiled = result.spoiled;
  result = std::move(bare);
}

void decide_by_own_outputs(CaseResult& result) {
  std::tie(result.status, result.reason) = status_by_figures_and_observations(result);
  result.not_reproduced = reasons_not_reproduced(result.regions);
  // A failure stands, whatever else of the case could not be run.
  if (result.status == Status::fail) result.cause.reset();
  if (!result.cause) return;
  drop_figures(result);
  result.status = is_an_error(*result.cause) ? Status::error : Status::unsupported;
  result.reason = result.observations.why_not_run;
}

// The status that `nearest` has just been given stands only if the emulator's other models agree with it.
void decide_by_all_models(CaseResult& result, const reports::GateFacts& facts) {
  result.nearest_status = result.status;
  result.nearest_reason = result.reason;
  result.depends_on_model = false;
  bool has_error = result.status == Status::error;
  for (CaseResult& other : result.other_models) {
    decide_by_own_outputs(other);
    result.depends_on_model |= other.status != result.status && !(other.is_red() && result.is_red());
    has_error = has_error || other.status == Status::error;
    // A known failure is gone only if no model shows it.
    std::erase_if(result.not_reproduced, [&](const std::string& reason) {
      return std::ranges::count(other.not_reproduced, reason) == 0;
    });
  }
  if (!result.depends_on_model) return;
  const Status status = disagreement_is_red(result, facts) ? Status::fail : Status::measured;
  result.reason = describe_disagreement(result);
  result.status = has_error ? Status::error : status;
}

}  // namespace

void decide_status(CaseResult& result, const reports::GateFacts& facts) {
  const auto set = [&](Status status, std::string reason) {
    result.status = status;
    result.reason = std::move(reason);
  };
  decide_by_own_outputs(result);
  if (!result.other_models.empty()) decide_by_all_models(result, facts);

  if (!facts.objection.empty() && result.status != Status::error)
    set(Status::fail, facts.objection + (result.status == Status::fail ? "; " + result.reason : ""));
  if (result.comparison) result.comparison->excused = facts.excusable && result.is_red();
  if (facts.required && !result.is_red()) {
    if (const std::string why = why_requirement_is_unmet(result); !why.empty())
      set(Status::fail, "required, but " + why);
  }
  // A glob asks for those of its cases that a backend has, but a whole id asks for that very case.
  result.named_but_unsupported = facts.named_in_full && result.status == Status::unsupported;
  if (result.named_but_unsupported) set(Status::fail, "it was named in full, but " + result.reason);
}

std::string why_requirement_is_unmet(const CaseResult& result) {
  if (!result.other_models.empty()) {
    for (const CaseResult& each : reports::distinct_results(result)) {
      if (result.depends_on_model && each.is_red()) return result.reason;
      if (std::string why = why_requirement_is_unmet(each); !why.empty()) return why;
    }
    return "";
  }
  if (!result.ran()) return result.reason;
  // A tensor is only measured where its bound is too wide to tell anything, or it declined some shapes.
  return result.tensor && result.status == Status::measured ? result.reason : why_not_all_held(result);
}

}  // namespace ulpgate::gate
