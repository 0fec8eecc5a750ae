#include "reports/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include <set>
#include <span>
#include "reports/draft_limits.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

std::string known_failures(const std::vector<CaseResult>& cases) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const CaseResult& result : cases) {
    if (result.status != Status::known) continue;
    std::set<std::string> reasons;
    for (const RegionResult& region : result.regions) {
      if (region.known_failure && region.figures.known != 0)
        reasons.insert(region.known_failure->known_failure);
    }
    if (reasons.empty()) reasons.insert(result.reason);
    for (const std::string& reason : reasons) by_reason[reason].push_back(result.id);
  }
  std::string text;
  for (const auto& [reason, ids] : by_reason)
    text += fmt::format("known: {}\n  {}\n", one_line(reason), first_few(ids));
  return text;
}

// A sample can miss a rare failure, so those get one line between them.
std::string not_reproduced(const std::vector<CaseResult>& cases) {
  std::string text = mended_failures(cases);
  std::vector<std::string> sampled;
  for (const CaseResult& result : cases) {
    if (!result.not_reproduced.empty() && !result.exhaustive) sampled.push_back(result.id);
  }
  if (sampled.empty()) return text;
  return text + fmt::format("a known failure did not show in the samples of {}\n", first_few(sampled));
}

std::string describe(const Band& band) {
  const std::string place =
      band.from == "inf" ? "not finite"
                         : fmt::format("from {:.3g} to {:.3g}", std::strtod(band.from.c_str(), nullptr),
                                       std::strtod(band.to.c_str(), nullptr));
  return fmt::format("{} {}: {:.3g} ulp, {:.3g} abs", band.argument, place, band.max_ulp, band.max_abs);
}

std::string spread_of_errors(const CaseResult& result) {
  constexpr std::size_t bands_shown = 3;
  std::uint64_t total = 0;
  for (const Bin& bin : result.histogram) total += bin.count;
  std::vector<std::string> shares;
  for (const Bin& bin : result.histogram) {
    if (bin.count == 0) continue;
    shares.push_back(fmt::format("{}{}: {:.3g}%", bin.min_steps, bin.min_steps > 1 ? "+" : "",
                                 100.0 * static_cast<double>(bin.count) / static_cast<double>(total)));
  }
  std::vector<Band> bands = result.by_input;
  std::ranges::sort(bands, std::greater<>(), &Band::max_ulp);
  std::string text = fmt::format("{}, by steps  {}\n", result.id, fmt::join(shares, "  "));
  for (std::size_t i = 0; i < std::min(bands_shown, bands.size()); ++i)
    text += fmt::format("  {}\n", describe(bands[i]));
  return text;
}

std::string large_errors(const std::vector<CaseResult>& cases) {
  constexpr std::uint64_t many_steps = 16;
  std::string text;
  for (const CaseResult& result : cases) {
    // A variant that has a twin would mostly repeat it.
    const bool repeats = result.disagreement && cases.size() > 1;
    if (result.status != Status::pass && result.figures.max_steps >= many_steps && !result.by_input.empty() &&
        !repeats) {
      text += spread_of_errors(result);
    }
  }
  return text;
}

std::string disagreements(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& result : cases) {
    if (!result.disagreement || result.disagreement->examples.empty()) continue;
    const Disagreement& found = *result.disagreement;
    const Disagreement::Example& example = found.examples.back();
    text +=
        fmt::format("{} differs from the packet path on {} of {}: at ({}) {} against {}\n", result.id,
                    found.count, found.compared, fmt::join(example.args, ", "), example.got, example.other);
  }
  return text;
}

std::string omissions(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& result : cases) {
    if (!result.left_out.empty())
      text += one_line(fmt::format("{}: {}", result.id, describe_omissions(result))) + "\n";
    if (result.check.empty() && !result.tensor) continue;
    for (const std::string& warning : result.warnings)
      text += one_line(fmt::format("{}: {}", result.id, warning)) + "\n";
  }
  return text;
}

std::string proposals(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& result : cases) {
    if (const std::string flags = proposed_flags(result); !flags.empty())
      text +=
          one_line(fmt::format("{} has no limit, so no error of any size fails it. Its errors are within {}",
                               result.id, flags)) +
          "\n";
  }
  return text;
}

}  // namespace

std::string describe_omissions(const CaseResult& result) {
  const std::map<std::string, std::string> meanings{
      {"indeterminate", "inputs where the formula is indeterminate"},
      {"non_finite", "inputs that are not finite"},
      {"singular", "inputs where the formula has no value"},
      {"unscreened", "inputs that the screen cannot decide, but for a sample"},
      {"zero_sign", "signs of zeros"}};
  std::vector<std::string> parts;
  parts.reserve(result.left_out.size());
  for (const auto& [reason, count] : result.left_out)
    parts.push_back(fmt::format("{} {}", count, meanings.contains(reason) ? meanings.at(reason) : reason));
  return parts.empty() ? "" : fmt::format("left out {}", fmt::join(parts, ", "));
}

std::string mended_failures(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& result : cases) {
    if (!result.exhaustive) continue;
    for (const std::string& reason : result.not_reproduced)
      text += one_line(fmt::format("no longer fails: {}: {}", result.id, reason)) + "\n";
  }
  return text;
}

std::string undecided_by_models(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const CaseResult& result : cases) {
    if (result.depends_on_model && !result.is_red())
      text += one_line(fmt::format("{}: {}", result.id, result.reason)) + "\n";
  }
  return text;
}

std::string first_few(const std::vector<std::string>& ids) {
  const auto shown = std::span(ids).first(std::min<std::size_t>(ids.size(), 3));
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     shown.size() < ids.size() ? fmt::format(" and {} more", ids.size() - shown.size()) : "");
}

std::string notes(const std::vector<CaseResult>& cases) {
  std::string text;
  for (const auto section : {omissions, large_errors, disagreements, known_failures, undecided_by_models,
                             not_reproduced, proposals}) {
    const std::string lines = section(cases);
    if (!lines.empty()) text += lines + "\n";
  }
  return text;
}

}  // namespace ulpgate::reports
