#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/last_lines.hpp"
#include "reports/notes.hpp"
#include "reports/terminal.hpp"
#include "reports/wrapping.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

using ChosenResults = std::vector<const CaseResult*>;

// The first parts of an id: two are its suite and library, and three add its operation.
std::string start_of_id(const std::string& id, int parts) {
  const auto end = std::ranges::find_if(id, [&](char letter) { return letter == '/' && --parts == 0; });
  return one_line({id.begin(), end});
}

// The commonest first.
std::string count_by_reason(const ChosenResults& results, std::string_view status) {
  constexpr std::size_t most_lines = 10;
  std::map<std::string, std::size_t> by_reason;
  for (const CaseResult* result : results) ++by_reason[one_line(result->reason)];
  std::vector<std::pair<std::string, std::size_t>> reasons(by_reason.begin(), by_reason.end());
  std::ranges::stable_sort(reasons, std::greater<>(), [](const auto& each) { return each.second; });
  std::string text;
  for (const auto& [reason, count] : reasons) text += fmt::format("{:>4} {}: {}\n", count, status, reason);
  return at_most_lines(wrap_lines(text), most_lines);
}

ChosenResults results_with(Status status, ChosenResults results) {
  std::erase_if(results, [&](const CaseResult* result) { return result->status != status; });
  return results;
}

// "  elementwise/libm: add (5), exp, log (2)"
std::string count_by_operation(const ChosenResults& results) {
  std::map<std::string, std::map<std::string, std::size_t>> by_library;
  for (const CaseResult* result : results) {
    const std::string operation = start_of_id(result->id, 3);
    ++by_library[start_of_id(result->id, 2)][operation.substr(operation.rfind('/') + 1)];
  }
  std::string text;
  for (const auto& [library, operations] : by_library) {
    std::vector<std::string> names;
    for (const auto& [name, count] : operations)
      names.push_back(count == 1 ? name : fmt::format("{}({})", name, count));
    text += fmt::format("  {}: {}\n", library, fmt::join(names, ", "));
  }
  return wrap_lines(text);
}

// A few failures are shown in full, and some dozens by their reasons. More than that are only counted.
std::string summary_of_failures(ChosenResults results, const Invocation& invocation) {
  constexpr std::size_t most_in_full = 8;
  constexpr std::size_t most_listed = 40;
  std::erase_if(results, [](const CaseResult* result) { return !result->fails_the_gate(); });
  std::string text;
  ChosenResults others;
  std::set<std::string> shown;
  for (const CaseResult* result : results) {
    // The cases of one operation mostly fail in one way, so where there is no room for all, each gets one.
    if (results.size() > most_in_full &&
        (shown.size() == most_in_full || !shown.insert(start_of_id(result->id, 3)).second)) {
      others.push_back(result);
      continue;
    }
    text += wrap_lines(failure_heading(*result));
    for (const EvidenceLine& line : evidence(*result, invocation))
      text += line.is_command ? "  " + line.text + "\n" : wrap_lines("  " + line.text);
    text += "\n";
  }
  if (others.empty()) return text;
  if (others.size() > most_listed) {
    return text + fmt::format("{} more cases failed, by operation:\n", others.size()) +
           count_by_operation(others) + count_by_reason(results_with(Status::error, others), "error") + "\n";
  }
  for (const CaseResult* result : others) text += wrap_lines(failure_heading(*result));
  return text + "\n";
}

std::string table_of_libraries(const std::vector<CaseResult>& cases) {
  struct LibraryTotals {
    std::array<std::size_t, status_names.size()> by_status{};
    std::uint64_t judged = 0;
  };
  std::map<std::string, LibraryTotals> by_library;
  for (const CaseResult& result : cases) {
    LibraryTotals& totals = by_library[start_of_id(result.id, 2)];
    ++totals.by_status.at(static_cast<std::size_t>(result.status));
    totals.judged += result.figures.inputs - result.figures.undecided;
  }
  const auto row = [](std::string_view name, const auto& by_status, const auto& judged) {
    std::string line = fmt::format("{:<22}", name);
    for (std::size_t i = 0; i < status_names.size(); ++i)
      line += fmt::format("  {:>{}}", by_status[i], status_names[i].size());
    return line + fmt::format("  {:>14}\n", judged);
  };
  std::string text = row("suite/library", status_names, std::string_view("outputs judged"));
  for (const auto& [library, totals] : by_library) text += row(library, totals.by_status, totals.judged);
  return text;
}

}  // namespace

std::string terminal_summary(const Report& report, const Invocation& invocation) {
  constexpr std::size_t most_baseline_lines = 6;
  constexpr std::size_t most_mended_lines = 3;
  constexpr std::size_t most_undecided_lines = 9;
  ChosenResults results;
  results.reserve(report.cases.size());
  for (const CaseResult& result : report.cases) results.push_back(&result);
  std::string text = summary_of_failures(results, invocation);
  for (const std::string& section :
       {table_of_libraries(report.cases),
        count_by_reason(results_with(Status::unsupported, results), "unsupported"),
        at_most_lines(wrap_lines(undecided_by_models(report.cases)), most_undecided_lines),
        at_most_lines(wrap_lines(mended_failures(report.cases)), most_mended_lines),
        at_most_lines(wrap_lines(against_baseline(report)), most_baseline_lines)}) {
    if (!section.empty()) text += section + "\n";
  }
  return text + "--all gives a row for every case, and every failure and note in full.\n\n" +
         last_lines(report);
}

}  // namespace ulpgate::reports
