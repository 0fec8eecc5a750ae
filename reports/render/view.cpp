#include "reports/render/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "reports/models.hpp"
#include "reports/notes.hpp"

namespace ulpgate::reports {
namespace {

constexpr const char* program_name = "ulpgate";

std::string cases_text(std::size_t count) { return fmt::format("{} case{}", count, count == 1 ? "" : "s"); }

Tone tone_of(const CaseResult& result) {
  if (result.fails_the_gate()) return Tone::bad;
  if (result.is_red() || result.status == Status::known) return Tone::notable;
  if (result.status == Status::measured) return Tone::unchecked;
  return result.status == Status::pass ? Tone::good : Tone::absent;
}

View view_of_one(const Report& report) {
  View view;
  view.is_green = report.is_green();
  view.after = &report;
  const Invocation invocation = invocation_of(report, program_name);
  for (const CaseResult& result : report.cases) {
    const bool excused = result.is_red() && !result.fails_the_gate();
    view.items.push_back({result.id, std::string(name_of(result.status)), tone_of(result),
                          (excused ? "as in the baseline: " : "") + result.reason,
                          evidence(result, invocation), nullptr, &result,
                          result.comparison ? &*result.comparison : nullptr});
    std::string& reason = view.items.back().reason;
    if (!result.left_out.empty()) reason += (reason.empty() ? "" : "; ") + describe_omissions(result);
    // The reason of a case that depends on the model names the instructions already.
    if (!result.approximations.empty() && !result.depends_on_model)
      reason += (reason.empty() ? "it " : "; it ") + describe_approximations(result);
    if (result.tensor && result.tensor->shapes_left_out != 0)
      reason += (reason.empty() ? "" : "; ") + describe_tensor(result);
  }
  std::vector<std::string> counts;
  for (std::size_t status = 0; status < status_names.size(); ++status) {
    if (const std::size_t count = report.count(static_cast<Status>(status)); count != 0)
      counts.push_back(fmt::format("{} {}", count, status_names[status]));
  }
  view.totals = fmt::format("{}", fmt::join(counts, ", "));
  if (!report.options.baseline.empty()) view.totals += ". Against the baseline: " + describe_baseline(report);

  const std::size_t red = std::ranges::count_if(report.cases, &CaseResult::fails_the_gate);
  const std::size_t ran =
      std::ranges::count_if(report.cases, [](const CaseResult& each) { return each.ran() || each.is_red(); });
  if (!report.anything_ran()) view.problem = "nothing ran";
  if (!report.complete) view.problem = "the run was interrupted";
  if (red != 0) {
    view.headline = fmt::format("{} of {} failed", red, cases_text(ran));
  } else {
    const char* failure = report.count(Status::known) == 0 ? "failure" : "new failure";
    view.headline =
        fmt::format("no {} in {}", report.options.regressions_only ? "regression" : failure, cases_text(ran));
  }
  if (report.shard) view.headline += ", in shard " + describe(*report.shard);
  return view;
}

View view_of_one(const Diff& diff) {
  View view;
  view.is_diff = true;
  view.is_green = diff.is_green();
  view.differences = diff.toolchain;
  view.before = &diff.before;
  view.after = &diff.after;
  view.totals = describe_totals(diff);
  view.answer = answer_of(diff);
  view.headline = view.answer.headline;
  for (const DiffRow& row : view.answer.rows) {
    const CaseChange& each = *row.change;
    const Change change = each.comparison.change;
    const Tone tone = row.fails                            ? Tone::bad
                      : row.severity <= Severity::unproven ? Tone::unchecked
                      : change == Change::identical        ? Tone::good
                      : change <= Change::worse            ? Tone::notable
                                                           : Tone::unchecked;
    view.items.push_back({each.id, row.label(), tone,
                          (row.only_subnormals ? "only at subnormals: " : "") + row.reason,
                          evidence(each, diff, program_name), each.before ? &*each.before : nullptr,
                          each.after ? &*each.after : nullptr, &each.comparison, row});
  }
  if (diff.cases.empty()) view.problem = "nothing was compared";
  if (!diff.is_complete()) view.problem = "a run was interrupted";
  return view;
}

double ratio(double error, double limit) { return error == 0 ? 0 : error / limit; }

// Steps are whole, so every function that reaches its limit of n steps would be at 100%. Its error in ulp
// tells how near it is to one step more, which begins at n ulp and one rounding.
double share_of_steps(std::uint64_t steps, double ulp, double limit, double rounding) {
  return limit == 0 && steps == 0 ? 0 : ulp / (limit + rounding);
}

std::optional<double> share_in(const RegionResult& region, const CaseResult& result) {
  const Figures& figures = region.figures;
  if (!region.budget || !region.budget->limit.is_bounded() || figures.inputs == 0) return std::nullopt;
  const Limit& limit = region.budget->limit;
  const double rounding = rounding_ulp(result);
  double share = limit.bit_exact && figures.max_steps == 0 ? 0 : inf;
  if (limit.max_ulp >= 0) share = std::min(share, ratio(figures.max_ulp, limit.max_ulp));
  if (limit.max_nearby_ulp >= 0)
    share = std::min(share, ratio(figures.max_nearby_ulp.value_or(figures.max_ulp), limit.max_nearby_ulp));
  if (limit.max_abs >= 0) share = std::min(share, ratio(figures.max_abs, limit.max_abs));
  if (limit.max_rel >= 0 && figures.max_rel) share = std::min(share, ratio(*figures.max_rel, limit.max_rel));
  if (limit.steps_per_abs_x > 0) {  // the limit moves with x, so only the listed inputs can say
    double most = 0;
    for (const Sample& sample : figures.worst.empty() ? result.figures.worst : figures.worst) {
      const double x = sample.args.empty() ? 0 : magnitude(std::strtod(sample.args[0].c_str(), nullptr));
      const double steps = limit.max_steps + std::floor(limit.steps_per_abs_x * x);
      most = std::max(most, share_of_steps(sample.steps, sample.ulp, steps, rounding));
    }
    share = std::min(share, most);
  } else if (limit.max_steps >= 0) {
    share = std::min(share, share_of_steps(figures.max_steps, figures.max_ulp, limit.max_steps, rounding));
  }
  // Of several limits, each input may have met another.
  return figures.failed + figures.known == 0 ? std::min(share, 1.0) : share;
}

}  // namespace

View view_of(const Document& document) {
  View view = std::visit([](const auto& each) { return view_of_one(each); }, document);
  if (!view.problem.empty()) view.headline = view.problem;
  if (!view.is_diff && !view.after->backend.emulated.empty()) view.headline += " (emulated)";
  if (!view.is_diff) std::ranges::stable_sort(view.items, {}, &Item::tone);
  return view;
}

double rounding_ulp(const CaseResult& result) {
  const bool is_directed =
      result.id.ends_with("/rz") || result.id.ends_with("/ru") || result.id.ends_with("/rd");
  return is_directed && !is_users_own(result.id) ? 1 : 0.5;
}

std::optional<double> budget_share(const CaseResult& result) {
  if (!result.figures.mismatches.empty()) return inf;
  std::optional<double> share;
  if (result.tensor) {
    share = result.tensor->bound_share;
  } else {
    for (const RegionResult& region : result.all_regions()) share = std::max(share, share_in(region, result));
  }
  const bool is_over = result.figures.failed + result.figures.known != 0;
  return is_over && share.value_or(0) <= 1 ? inf : share;
}

std::string budget_text(const CaseResult& result) {
  if (!result.ran()) return "";
  const bool varies = std::ranges::any_of(result.regions, [&](const RegionResult& region) {
    return describe_budget(region.budget) != describe_budget(result.budget);
  });
  return varies ? "by region" : describe_budget(result.budget);
}

std::uint64_t mismatch_count(const CaseResult& result) {
  std::uint64_t total = 0;
  for (const auto& [kind, count] : result.figures.mismatches) total += count;
  return total;
}

}  // namespace ulpgate::reports
