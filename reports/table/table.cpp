#include "reports/table/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports::table {
namespace {

// One case, with an item for each report, which is null if the report lacks it.
using CaseByReport = std::vector<const CaseResult*>;

auto place_of(const std::string& id) {
  const IdParts parts = parts_of(id);
  const auto type = std::ranges::find(type_names, parts.type) - type_names.begin();
  const FunctionFamily family = family_of(parts);
  // The math library is one list, although its functions are in two suites.
  return std::tuple(family, parts.library, parts.operation, type, parts.variant, id);
}

// A platform that lacks the function has no name for it, so it is asked only if all lack it.
std::vector<CalledName> names_of(const CaseByReport& results, const std::vector<Report>& reports,
                                 const std::vector<ReportColumn>& columns) {
  const auto has_it = [](const CaseResult* result) {
    return result != nullptr && result->status != Status::unsupported;
  };
  const bool any_has_it = std::ranges::any_of(results, has_it);
  std::vector<CalledName> names;
  std::map<CalledName, std::vector<std::string>> letters;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (any_has_it ? !has_it(results[i]) : results[i] == nullptr) continue;
    const CalledName name = called_name(*results[i], reports[i].backend.toolchain.platform);
    if (!letters.contains(name)) names.push_back(name);
    letters[name].push_back(columns[i].letter);
  }
  if (names.size() == 1) return names;
  for (CalledName& name : names) {
    const std::vector<std::string>& own = letters.at(name);
    name.qualifier += fmt::format("{}({})", name.qualifier.empty() ? "" : " ", fmt::join(own, ", "));
  }
  return names;
}

std::vector<BudgetRow> rows_of(const std::string& id, const CaseByReport& results,
                               const std::vector<Report>& reports, const std::vector<ReportColumn>& columns) {
  const IdParts parts = parts_of(id);
  BudgetRow blank{id, family_of(parts), names_of(results, reports, columns), parts.type, "all", {}};
  // A report that has no figures for the case says why in each of its rows.
  for (const CaseResult* result : results) {
    std::optional<RegionSummary>& summary = blank.summaries.emplace_back();
    if (result == nullptr) summary.emplace().status = "not run";
    if (result != nullptr && !result->ran()) summary = summary_of(*result);
  }

  std::vector<BudgetRow> rows;
  std::vector<InputSet> inputs;
  bool is_tensor = false;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i] == nullptr) continue;
    is_tensor = is_tensor || results[i]->tensor.has_value();
    for (const BoundRegion& region : bound_regions(*results[i])) {
      std::size_t row = 0;
      while (row < rows.size() && (rows[row].summaries[i] || !are_the_same(inputs[row], region.inputs)))
        ++row;
      if (row == rows.size()) {
        rows.push_back(blank);
        inputs.push_back(region.inputs);
      }
      rows[row].summaries[i] = summary_of(*results[i], region, reports[i]);
    }
  }
  if (rows.empty()) return {blank};

  for (std::size_t row = 0; row < rows.size(); ++row) {
    const InputSetLabel label = label_of(inputs[row], is_tensor);
    rows[row].region = label.text;
    if (!label.is_relative || std::ranges::count(rows[row].summaries, false, [](const auto& summary) {
                                return summary.has_value();
                              }) == 0)
      continue;
    std::vector<std::string> letters;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (rows[row].summaries[i] && !blank.summaries[i]) letters.push_back(columns[i].letter);
    }
    rows[row].region += fmt::format(" ({})", fmt::join(letters, ", "));
  }
  return rows;
}

// The names of the catalogue's cases differ, but nothing keeps a user's own, or those of another version,
// from being the same. Such rows get their case's id, and if that is not enough, a number.
void tell_apart(std::vector<BudgetRow>& rows) {
  const auto label = [](const BudgetRow& row) { return std::tuple(row.names, row.type, row.region); };
  std::map<decltype(label(rows[0])), std::set<std::string>> ids;
  for (const BudgetRow& row : rows) ids[label(row)].insert(row.id);
  std::map<decltype(label(rows[0])), int> uses;
  for (BudgetRow& row : rows) {
    if (ids.at(label(row)).size() > 1) {
      std::string& qualifier = row.names.back().qualifier;
      qualifier += (qualifier.empty() ? "" : ", ") + row.id;
    }
    if (const int use = ++uses[label(row)]; use > 1) row.region += fmt::format(" ({})", use);
  }
}

}  // namespace

BudgetTable table_of(const std::vector<Report>& reports, const std::vector<std::string>& globs) {
  std::set<std::string> ids;
  std::map<decltype(place_of("")), CaseByReport> cases;
  for (std::size_t i = 0; i < reports.size(); ++i) {
    for (const CaseResult& result : reports[i].cases) {
      ids.insert(result.id);
      if (!is_shown(result, globs)) continue;
      const CaseResult*& slot = cases.try_emplace(place_of(result.id), reports.size()).first->second[i];
      if (slot != nullptr) throw BadInput(fmt::format("report {} has the case {} twice", i + 1, result.id));
      slot = &result;
    }
  }
  require_matches("case of the reports", globs, as_strings(ids));

  BudgetTable table{columns_of(reports, globs), {}};
  for (const auto& [place, results] : cases) {
    const std::string& id = std::get<std::tuple_size_v<decltype(place_of(""))> - 1>(place);
    std::ranges::move(rows_of(id, results, reports, table.columns), std::back_inserter(table.rows));
  }
  tell_apart(table.rows);
  return table;
}

}  // namespace ulpgate::reports::table
