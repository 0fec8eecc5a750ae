#include "reports/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "references/values.hpp"
#include "reports/json.hpp"

namespace ulpgate::reports {
namespace {

// What one entry has to cover.
struct Ceiling {
  double ulp = 0;
  std::set<std::string> mismatches;

  void raise_to(const Cells& cells, std::size_t cell) {
    ulp = std::max(ulp, cells.max_ulp[cell]);
    for (const auto& [kind, counts] : cells.mismatches) {
      if (counts.contains(cell)) mismatches.insert(kind);
    }
  }
};

struct FailingCells {
  std::size_t first;
  std::size_t last;
  Ceiling ceiling;
};

// To three digits, with room for those that a cell dropped and for a screen's ranking.
double rounded_up(double value) { return std::stod(fmt::format("{:.3g}", value * 1.006 + 0.005)); }

Json entry_for(const Case& result, const Report& report, const Json& range, const Ceiling& ceiling) {
  Json entry{{"cases", result.id}, {"platform", report.backend.toolchain.platform}};
  if (!range.is_null()) entry["range"]["x"] = range;
  if (ceiling.ulp > 1e299) {  // figures stop there, and steps do not
    entry["max_steps"] = rounded_up(static_cast<double>(result.figures.max_steps));
  } else if (ceiling.ulp > 0 || ceiling.mismatches.empty()) {
    entry["max_ulp"] = rounded_up(ceiling.ulp);
  }
  if (!ceiling.mismatches.empty()) entry["allow_mismatches"] = ceiling.mismatches;
  entry["known_failure"] = "TODO: give the reason";
  entry["source"] =
      report.backend.toolchain.platform == budgets::platform_of_files
          ? "seen in " + report.backend.device
          : fmt::format("seen on {} with {}", report.backend.device, report.backend.toolchain.compiler);
  return entry;
}

// Neighbours share an entry while they fail alike, so that one bad corner does not raise the ceiling for all.
// What counts as near and alike grows with `reach`; at 512, every finite cell does.
std::vector<FailingCells> runs_within(const Cells& cells, const Grid& grid, std::size_t reach) {
  std::vector<FailingCells> runs;
  double least = 0;
  for (const auto& [cell, count] : cells.failed) {
    Ceiling own;
    own.raise_to(cells, cell);
    FailingCells joined = runs.empty() ? FailingCells{cell, cell, own} : runs.back();
    while (joined.last < cell) joined.ceiling.raise_to(cells, ++joined.last);
    least = std::min(least, std::max(own.ulp, 1.0));
    const bool near = !runs.empty() && grid.is_finite(runs.back().last) && grid.is_finite(cell) &&
                      cell - runs.back().last <= reach;
    if (near && std::log2(joined.ceiling.ulp / least) <= 2.0 * static_cast<double>(reach) &&
        (reach >= 128 || (joined.ceiling.mismatches == runs.back().ceiling.mismatches &&
                          joined.ceiling.mismatches == own.mismatches))) {
      runs.back() = joined;
    } else {
      runs.push_back({cell, cell, own});
      least = std::max(own.ulp, 1.0);
    }
  }
  return runs;
}

// Each entry needs a reason from a person, so a case gets few.
std::vector<FailingCells> failing_runs(const Cells& cells, const Grid& grid) {
  constexpr std::size_t most_runs = 6;
  for (std::size_t reach = 2;; reach *= 2) {
    std::vector<FailingCells> runs = runs_within(cells, grid, reach);
    if (runs.size() <= most_runs) return runs;
  }
}

std::vector<Json> entries_by_cell(const Case& result, const Report& report) {
  const Cells& cells = *result.cells;
  const Grid& grid = Grid::named(cells.grid);
  const auto just_inside = [&](std::size_t cell) { return std::nextafter(grid.outer(cell), 0); };
  std::vector<Json> entries;
  const auto add = [&](double low, double high, const Ceiling& ceiling) {
    entries.push_back(entry_for(result, report, Json::array({hex_text(low), hex_text(high)}), ceiling));
  };
  // A range cannot tell the two zeros apart, nor the signs of NaN.
  const auto raise_to_twin = [&](Ceiling& ceiling, std::size_t cell) {
    ceiling.raise_to(cells, grid.size() - 1 - cell);
  };
  for (auto [first, last, ceiling] : failing_runs(cells, grid)) {
    if (!grid.is_finite(first)) {
      add(grid.inner(first), grid.inner(first), ceiling);
      raise_to_twin(ceiling, first);
      add(not_a_number, not_a_number, ceiling);
      continue;
    }
    if (grid.inner(first) == 0) raise_to_twin(ceiling, first);
    if (grid.inner(last) == 0) raise_to_twin(ceiling, last);
    add(grid.is_negative(first) ? just_inside(first) : grid.inner(first),
        grid.is_negative(last) ? grid.inner(last) : just_inside(last), ceiling);
  }
  return entries;
}

std::string why_not_draftable(const Case& result) {
  const std::map<std::string, std::uint64_t>& mismatches = result.figures.mismatches;
  if (result.status == Status::error) return "it is an error: " + result.reason;
  if (mismatches.contains("unwritten") || mismatches.contains("overrun"))
    return "no budget excuses a missing or a stray write";
  if (result.figures.failed == 0) return "it breaks no limit: " + result.reason;
  if (result.tensor)
    return "a tensor's ceiling is the arithmetic that it really uses, which you must declare";
  if (result.cells && mismatches.contains("bits"))
    return "under bit_exact, the report has no size for a ceiling";
  return "";
}

}  // namespace

void Draft::add(const std::string& id, budgets::Entry entry, const Report& report) {
  const budgets::Toolchain& toolchain = report.backend.toolchain;
  Json json{{"cases", id}, {"platform", toolchain.platform}};
  const bool is_eigen = id.find("/eigen/") != std::string::npos;
  for (const auto& [library, version] : toolchain.libraries) {
    const std::string plain = budgets::plain_version(version);
    const bool is_a_version = !plain.empty() && plain.find_first_not_of("0123456789.") == std::string::npos;
    if (is_a_version && !is_users_own(id) && (library == "eigen") == is_eigen)
      json["libraries"][library] = {{"from", plain}, {"before", plain + ".1"}};
  }
  entry.source = toolchain.platform == budgets::platform_of_files
                     ? "seen in " + report.backend.device
                     : fmt::format("seen on {} with {}", report.backend.device, toolchain.compiler);
  json.update(budgets::terms_to_json(entry));
  entries.push_back(json_text(json, -1));
  entries.back().pop_back();
}

std::string Draft::budget_file() const {
  return fmt::format(R"({{"schema": "ulpgate.budgets/1", "budgets": [{}{}{}]}}{})",
                     entries.empty() ? "" : "\n  ", fmt::join(entries, ",\n  "), "\n", "\n");
}

Draft draft_known_failures(const Report& report) {
  Draft draft;
  for (const Case& result : report.cases) {
    if (!result.is_red()) continue;
    if (const std::string why = why_not_draftable(result); !why.empty()) {
      draft.left_out.push_back(fmt::format("{}: {}", result.id, why));
      continue;
    }
    Ceiling whole{result.figures.max_ulp, {}};
    for (const auto& [kind, count] : result.figures.mismatches) whole.mismatches.insert(kind);
    // The cells know nothing of what a search found.
    const bool by_cell = result.cells && !result.cells->failed.empty() &&
                         (!result.search || result.cells->inputs == result.figures.inputs);
    for (const Json& entry : by_cell ? entries_by_cell(result, report)
                                     : std::vector<Json>(1, entry_for(result, report, {}, whole))) {
      draft.entries.push_back(entry.dump());
    }
  }
  return draft;
}

}  // namespace ulpgate::reports
