#include "gate/model_disagreement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/models.hpp"
#include "reports/wording.hpp"
#include "text/matching.hpp"

namespace ulpgate::gate {
namespace {

// "; at (0x1p+0): 1.2 ulp, 1 step, 1.4e-07 abs"
std::string example_in(const reports::CaseResult& result) {
  for (const char* verdict : {"fail", "known"}) {
    for (const reports::RegionResult& region : result.all_regions()) {
      const auto sample = std::ranges::find(region.figures.worst, verdict, &reports::Sample::verdict);
      if (sample != region.figures.worst.end())
        return fmt::format("; at ({}): {}", fmt::join(sample->args, ", "), reports::describe_error(*sample));
    }
  }
  return "";
}

bool has_users_entry(const reports::RegionResult& region) {
  return region.has_users_limit() ||
         (region.known_failure && region.known_failure->basis == budgets::Basis::user);
}

bool fails_widely(const reports::CaseResult& result) {
  std::uint64_t failed = result.figures.failed;
  for (const reports::RegionResult& region : result.regions)
    failed += region.over_share ? region.figures.known : 0;
  return failed > result.figures.inputs / 100 || result.figures.mismatches.contains("overrun");
}

std::uint64_t count_of_mismatches(const reports::Figures& figures) {
  std::uint64_t count = 0;
  for (const auto& [kind, each] : figures.mismatches) count += each;
  return count;
}

// An ulp more or less in one instruction moves a sound kernel's error by little. A kernel that it makes far
// worse, or that then gives a NaN, is not merely close to its limit.
bool is_far_worse(const reports::CaseResult& red, const reports::CaseResult& green) {
  const auto is_near = [](const reports::RegionResult& one, const reports::RegionResult& other) {
    return one.figures.failed == 0 ||
           (count_of_mismatches(one.figures) <= count_of_mismatches(other.figures) &&
            one.figures.max_ulp <= 2 * other.figures.max_ulp + 2);
  };
  return !std::ranges::equal(red.all_regions(), green.all_regions(), is_near);
}

}  // namespace

std::string describe_disagreement(const reports::CaseResult& result) {
  using reports::Status;
  std::vector<reports::CaseResult> by_model;
  for (const reports::Model model : reports::all_models) by_model.push_back(under_model(result, model));
  std::vector<std::string> findings;
  for (const auto& [status, words] :
       {std::pair(Status::pass, "keeps its limit"), std::pair(Status::measured, "breaks no limit"),
        std::pair(Status::known, "has a known failure"), std::pair(Status::fail, "breaks its limit"),
        std::pair(Status::unsupported, "is unsupported"), std::pair(Status::error, "is an error")}) {
    const auto first = std::ranges::find(by_model, status, &reports::CaseResult::status);
    if (first == by_model.end()) continue;
    const std::string models = reports::describe_models([&, wanted = status](reports::Model model) {
      return by_model.at(static_cast<std::size_t>(model)).status == wanted;
    });
    const bool needs_detail = status != Status::pass && status != Status::measured;
    findings.push_back(
        fmt::format("{} under {}{}", words, models,
                    needs_detail ? fmt::format(" ({}{})", first->reason, example_in(*first)) : ""));
  }
  return fmt::format("its verdict depends on the bits of {}, which the emulator can only model: it {}",
                     listed_with_and(result.approximations), fmt::join(findings, ", but "));
}

bool disagreement_is_red(const reports::CaseResult& result, const reports::GateFacts& facts) {
  const std::vector<reports::CaseResult> results = reports::distinct_results(result);
  return std::ranges::any_of(results, [&](const reports::CaseResult& each) {
    const auto is_far_better = [&](const reports::CaseResult& other) {
      return !other.is_red() && is_far_worse(each, other);
    };
    return each.is_red() && (facts.required || facts.named_in_full || fails_widely(each) ||
                             std::ranges::any_of(results, is_far_better) ||
                             std::ranges::any_of(each.all_regions(), has_users_entry));
  });
}

}  // namespace ulpgate::gate
