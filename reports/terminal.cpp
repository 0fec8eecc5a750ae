#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>

#include "reports/last_lines.hpp"
#include "reports/notes.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

constexpr std::size_t columns = 8;
constexpr std::size_t most_regions_shown = 4;
using TableRow = std::array<std::string, columns>;

std::string explain(const CaseResult& result, const Invocation& invocation) {
  std::string text = failure_heading(result);
  for (const EvidenceLine& line : evidence(result, invocation)) text += fmt::format("  {}\n", line.text);
  return text + "\n";
}

std::string remarks(const Figures& figures) {
  std::vector<std::string> parts;
  parts.reserve(figures.mismatches.size());
  for (const auto& [kind, count] : figures.mismatches) parts.push_back(fmt::format("{} {}", count, kind));
  for (const auto& [kind, count] : figures.allowed_mismatches)
    parts.push_back(fmt::format("{} {} allowed", count, kind));
  if (figures.flushed != 0) parts.push_back(fmt::format("{} flushed", figures.flushed));
  if (figures.out_of_reach != 0)
    parts.push_back(fmt::format("{} checked only for NaN and range", figures.out_of_reach));
  if (figures.unchecked != 0) parts.push_back(fmt::format("{} not checked", figures.unchecked));
  if (figures.undecided != 0) parts.push_back(fmt::format("{} undecided", figures.undecided));
  return fmt::format("{}", fmt::join(parts, ", "));
}

TableRow figures_row(std::string status, std::string name, std::string inputs, const Figures& figures,
                     std::string budget) {
  const auto largest = std::ranges::max_element(figures.worst, {}, &Sample::ulp);
  const bool has_error = largest != figures.worst.end() && largest->ulp > 0 && largest->check.empty();
  const bool has_figures = figures.inputs > figures.undecided;
  return {std::move(status),
          std::move(name),
          std::move(inputs),
          has_figures ? fmt::format("{:.4g}", figures.max_ulp) : "",
          has_figures ? fmt::format("{:.6g}", static_cast<double>(figures.max_steps)) : "",
          std::move(budget),
          has_error ? fmt::format("{}", fmt::join(largest->args, " ")) : "",
          remarks(figures)};
}

void remark(TableRow& row, const std::string& text) { row.back() += (row.back().empty() ? "" : ", ") + text; }

// The error of a region whose limit is met by an absolute or a relative error, and not by one in ulp.
struct ErrorWithinLimit {
  std::string_view measure;
  double size = 0;
  double limit = 0;
  const Sample* sample = nullptr;  // where the error is, if the report has that input
  bool is_largest = true;
};

double relative_error_of(const Sample& sample) {
  return sample.absolute / std::abs(std::strtod(sample.exact.c_str(), nullptr));
}

// Beside a zero of the function, a small absolute error is millions of ulps, which would look like a failure.
std::optional<ErrorWithinLimit> error_within_limit(const RegionResult& region) {
  const Figures& figures = region.figures;
  if (!region.budget || figures.failed + figures.known != 0 || figures.inputs <= figures.undecided) return {};
  const Limit& limit = region.budget->limit;
  if (figures.max_ulp <= limit.max_ulp || static_cast<double>(figures.max_steps) <= limit.max_steps)
    return {};
  const auto by_ulp = std::ranges::max_element(figures.worst, {}, &Sample::ulp);
  if (by_ulp == figures.worst.end() || !by_ulp->check.empty()) return {};
  // A report keeps the inputs with the most ulps, and those need not have the largest error of another kind.
  if (figures.max_abs <= limit.max_abs) {
    const auto found = std::ranges::find(figures.worst, figures.max_abs, &Sample::absolute);
    return {{"abs", figures.max_abs, limit.max_abs, found == figures.worst.end() ? nullptr : &*found}};
  }
  if (figures.max_rel && *figures.max_rel <= limit.max_rel) {
    const bool is_there = relative_error_of(*by_ulp) >= *figures.max_rel * (1 - 1e-9);
    return {{"rel", *figures.max_rel, limit.max_rel, is_there ? &*by_ulp : nullptr}};
  }
  // Some inputs meet one part of the limit and some another, so none of the largest errors is within it.
  if (by_ulp->absolute <= limit.max_abs) return {{"abs", by_ulp->absolute, limit.max_abs, &*by_ulp, false}};
  if (const double relative = relative_error_of(*by_ulp); relative <= limit.max_rel)
    return {{"rel", relative, limit.max_rel, &*by_ulp, false}};
  return {};
}

void show_in_place_of_ulp(TableRow& row, const ErrorWithinLimit& error) {
  constexpr std::size_t ulp_column = 3;
  constexpr std::size_t steps_column = 4;
  constexpr std::size_t input_column = 6;
  row[ulp_column] = fmt::format("{:.3g} {}", error.size, error.measure);
  row[steps_column].clear();
  row[input_column] = error.sample == nullptr ? "" : fmt::format("{}", fmt::join(error.sample->args, " "));
  if (!error.is_largest) remark(row, "the error at the input with the most ulps");
}

std::string place_of_region(const RegionResult& region) {
  const auto& narrowest = region.known_failure ? region.known_failure : region.budget;
  return narrowest && !narrowest->ranges.empty() ? budgets::describe(narrowest->ranges) : "elsewhere";
}

TableRow region_row(const RegionResult& region) {
  const Figures& figures = region.figures;
  const Limit limit = region.budget ? region.budget->limit : Limit{};
  TableRow row = figures_row("", "  " + place_of_region(region), std::to_string(figures.inputs), figures,
                             budgets::describe_terms(region.budget.value_or(budgets::Entry{})));
  if (const std::optional<ErrorWithinLimit> error = error_within_limit(region)) {
    show_in_place_of_ulp(row, *error);
  } else {
    if (limit.max_abs >= 0) remark(row, fmt::format("max {:.3g} abs", figures.max_abs));
    if (figures.max_rel) remark(row, fmt::format("max {:.3g} rel", *figures.max_rel));
  }
  if (figures.known != 0) remark(row, fmt::format("{} known", figures.known));
  return row;
}

// Of several regions with such an error, the case's row shows the one that is nearest to its limit. An
// error in a region that has no limit could look like a failure too, so the row says where it is.
void show_error_within_limit(TableRow& row, const CaseResult& result) {
  if (result.figures.failed + result.figures.known != 0) return;
  const std::vector<RegionResult> regions = result.all_regions();
  std::optional<ErrorWithinLimit> nearest;
  std::string place;
  for (const RegionResult& region : regions) {
    const std::optional<ErrorWithinLimit> error = error_within_limit(region);
    if (!error || (nearest && error->size * nearest->limit <= nearest->size * error->limit)) continue;
    nearest = error;
    place = place_of_region(region);
  }
  const auto largest =
      std::ranges::max_element(regions, {}, [](const auto& each) { return each.figures.max_ulp; });
  if (nearest) {
    show_in_place_of_ulp(row, *nearest);
    if (regions.size() > 1) remark(row, "in the region " + place);
  } else if (regions.size() > 1 && result.figures.max_ulp > 0 &&
             !(largest->budget && largest->budget->is_bounded())) {
    remark(row, "the largest error is where there is no bound");
  }
}

std::string aligned(const std::vector<TableRow>& rows) {
  constexpr std::array<bool, columns> to_the_right{false, false, true, true, true, false, false, false};
  // A few long entries, such as three f64 arguments, must not stretch every line.
  constexpr std::array<std::size_t, columns> widest{8, 44, 12, 12, 11, 18, 24, 0};
  std::array<std::size_t, columns> widths{};
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < columns; ++i)
      widths[i] = std::max(widths[i], std::min(row[i].size(), widest[i]));
  }
  std::string text;
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < columns; ++i) {
      line += to_the_right[i] ? fmt::format("{:>{}}  ", row[i], widths[i])
                              : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string table(const std::vector<CaseResult>& cases) {
  std::vector<TableRow> rows{{"status", "case", "inputs", "max ulp", "steps", "budget", "worst input", ""}};
  for (const Status status : {Status::error, Status::fail, Status::known, Status::measured, Status::pass}) {
    for (const CaseResult& result : cases) {
      if (result.status != status) continue;
      rows.push_back(figures_row(
          std::string(name_of(status)), result.id,
          result.exhaustive ? "all" : std::to_string(result.figures.inputs), result.figures,
          result.figures.inputs == 0  ? ""
          : result.regions.size() > 1 ? "by region"
                                      : budgets::describe_terms(result.budget.value_or(budgets::Entry{}))));
      show_error_within_limit(rows.back(), result);
      if (result.tensor) remark(rows.back(), one_line(describe_tensor(result)));
      if (!result.approximations.empty())
        remark(rows.back(), one_line(fmt::format("modelled: {}", fmt::join(result.approximations, " "))));
      if (result.search) remark(rows.back(), describe(*result.search));
      if (result.max_normwise_ulp)
        remark(rows.back(), fmt::format("{:.4g} ulp norm-wise", *result.max_normwise_ulp));
      // Eigen's known failures cut a case into many regions, of which the report has the figures.
      if (result.regions.size() > most_regions_shown) continue;
      if (result.regions.size() < 2) continue;
      for (const RegionResult& region : result.regions) rows.push_back(region_row(region));
    }
  }
  return rows.size() == 1 ? "" : aligned(rows) + "\n";
}

std::string unsupported(const std::vector<CaseResult>& cases) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const CaseResult& result : cases) {
    if (result.status == Status::unsupported) by_reason[result.reason].push_back(result.id);
  }
  std::string text;
  for (const auto& [reason, ids] : by_reason)
    text += fmt::format("unsupported, as {}: {}\n", one_line(reason), first_few(ids));
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string describe(const BackendDescription& backend) {
  if (backend.toolchain.platform == budgets::platform_of_files) return one_line("file: " + backend.device);
  std::string text =
      fmt::format("{}: {}, {}", backend.toolchain.platform, backend.device, backend.toolchain.compiler);
  if (!backend.toolchain.flags.empty()) text += " " + backend.toolchain.flags;
  for (const auto& [name, version] : backend.toolchain.libraries)
    text += fmt::format(", {} {}", name, version);
  if (backend.environment) {
    for (const auto& [name, value] : *backend.environment) text += fmt::format(", {}={}", name, value);
  }
  return one_line(text);
}

std::string failure_heading(const CaseResult& result) {
  return fmt::format("{} {}: {}\n", result.status == Status::fail ? "FAIL" : "ERROR", one_line(result.id),
                     one_line(result.reason));
}

std::string against_baseline(const Report& report) {
  if (report.options.baseline.empty()) return "";
  return fmt::format("against the baseline: {}\n{}", describe_baseline(report), baseline_notes(report));
}

std::string terminal_text(const Report& report, const Invocation& invocation) {
  std::string text;
  for (const CaseResult& result : report.cases) {
    if (result.fails_the_gate()) text += explain(result, invocation);
  }
  return text + table(report.cases) + notes(report.cases) + unsupported(report.cases) +
         against_baseline(report) + last_lines(report);
}

}  // namespace ulpgate::reports
