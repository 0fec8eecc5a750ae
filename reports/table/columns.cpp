#include "reports/table/columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/wording.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports::table {
namespace {

using RunFacts = std::vector<std::pair<std::string, std::string>>;

RunFacts facts_but_the_date(const Report& report) {
  RunFacts facts = facts_of(report);
  std::erase_if(facts, [](const auto& fact) { return fact.first == "date"; });
  if (report.backend.environment)
    facts.insert(facts.end(), report.backend.environment->begin(), report.backend.environment->end());
  return facts;
}

std::string heading_part(const RunFacts& facts, const std::string& key) {
  const auto found = std::ranges::find(facts, key, &RunFacts::value_type::first);
  if (found == facts.end() || found->second.empty()) return key == "flags" ? "no flags" : "";
  const std::set<std::string> speak_for_themselves{"compiler",     "device", "flags",
                                                   "architecture", "date",   "files"};
  return speak_for_themselves.contains(key) ? found->second : key + " " + found->second;
}

// Each fact in turn is added to all headings, if it tells apart two that were still the same.
std::vector<std::string> headings_of(const std::vector<Report>& reports) {
  std::vector<RunFacts> facts;
  std::vector<std::string> headings;
  std::vector<std::string> keys{"flags", "device"};
  for (const Report& report : reports) {
    facts.push_back(facts_but_the_date(report));
    for (const auto& [key, value] : facts.back()) keys.push_back(key);
    facts.back().insert(facts.back().end(), {{"date", report.date}, {"backend", report.options.backend}});
    const std::string& compiler = report.backend.toolchain.compiler;
    headings.push_back(compiler.empty() ? report.backend.device : compiler);
  }
  keys.insert(keys.end(), {"date", "backend"});
  const auto distinct = [](const std::vector<std::string>& texts) {
    return std::set(texts.begin(), texts.end()).size();
  };
  for (const std::string& key : keys) {
    std::vector<std::string> longer = headings;
    for (std::size_t i = 0; i < reports.size(); ++i) {
      if (const std::string part = heading_part(facts[i], key); !part.empty()) longer[i] += ", " + part;
    }
    if (distinct(longer) > distinct(headings)) headings = longer;
  }
  return headings;
}

// A to Z, then AA, as in a spreadsheet.
std::string letter_of(std::size_t place) {
  return (place < 26 ? "" : letter_of(place / 26 - 1)) + static_cast<char>('A' + place % 26);
}

std::string totals_of(const Report& report, const std::vector<std::string>& globs) {
  std::map<Status, std::size_t> counts;
  for (const CaseResult& result : report.cases) {
    if (is_shown(result, globs)) ++counts[result.status];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(status)));
  const std::uint64_t total = sum_of(counts);
  if (total == 0) return "No case";
  return fmt::format("{} case{}: {}", total, total == 1 ? "" : "s", fmt::join(parts, ", "));
}

std::vector<std::string> warnings_of(const Report& report, const std::vector<std::string>& globs) {
  std::vector<std::string> warnings;
  if (!report.complete)
    warnings.emplace_back("INCOMPLETE: the run was interrupted, so cases may be missing.");
  if (!report.backend.emulated.empty()) {
    warnings.push_back(
        fmt::format("EMULATED: nothing here ran on a GPU. Where an instruction's bits are modelled, the "
                    "errors are those of "
                    "the model nearest, and a real {}'s may differ.",
                    report.backend.emulated));
  }
  if (!report.anything_ran()) warnings.emplace_back("NOTHING RAN.");
  std::size_t red = 0;
  std::size_t hidden = 0;
  for (const CaseResult& result : report.cases) {
    red += result.fails_the_gate() ? 1 : 0;
    hidden += result.fails_the_gate() && !is_shown(result, globs) ? 1 : 0;
  }
  if (red != 0) {
    warnings.push_back(
        fmt::format("FAIL: {} case{} failed the gate{}.", red, red == 1 ? "" : "s",
                    hidden == 0 ? "" : fmt::format(", of which this table leaves out {}", hidden)));
  }
  return warnings;
}

}  // namespace

bool is_shown(const CaseResult& result, const std::vector<std::string>& globs) {
  return globs.empty() || matches_any(globs, result.id);
}

std::vector<ReportColumn> columns_of(const std::vector<Report>& reports,
                                     const std::vector<std::string>& globs) {
  const std::vector<std::string> headings = headings_of(reports);
  std::vector<ReportColumn> columns(reports.size());
  for (std::size_t i = 0; i < reports.size(); ++i) {
    const Report& report = reports[i];
    ReportColumn& column = columns[i];
    if (reports.size() > 1) column.letter = letter_of(i);
    column.heading = (column.letter.empty() ? "" : column.letter + ": ") + headings[i] +
                     (report.backend.emulated.empty() || headings[i].find("emulated") != std::string::npos
                          ? ""
                          : " (emulated)") +
                     (report.complete ? "" : " (incomplete)");
    column.date = report.date;
    for (const auto& [key, value] : facts_but_the_date(report))
      column.facts += fmt::format("{}{} {}", column.facts.empty() ? "" : "; ", key, value);
    column.totals = totals_of(report, globs);
    column.complete = report.complete;
    column.warnings = warnings_of(report, globs);
  }
  return columns;
}

}  // namespace ulpgate::reports::table
