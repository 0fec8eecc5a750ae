#include <fmt/format.h>

#include <map>

#include "reports/notes.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

std::string what_differs(const Diff& diff) {
  std::string text = diff.toolchain.empty() ? "the toolchains are the same\n" : "what differs\n";
  for (const ToolchainChange& each : diff.toolchain)
    text += one_line(fmt::format("  {:<14} {} -> {}", each.what, each.before, each.after)) + "\n";
  return text +
         fmt::format("old {}\nnew {}\n\n", describe(diff.before.backend), describe(diff.after.backend));
}

std::string changed_case(const CaseChange& each, const Diff& diff, const std::string& program) {
  const Comparison& comparison = each.comparison;
  std::string text = fmt::format("{:<8}{}", name_of(comparison.change), one_line(each.id));
  if (comparison.old_max_ulp && comparison.new_max_ulp)
    text += fmt::format("  {:.4g} -> {:.4g} ulp", *comparison.old_max_ulp, *comparison.new_max_ulp);
  text += comparison.reason.empty() ? "\n" : fmt::format("\n  {}\n", one_line(comparison.reason));
  for (const EvidenceLine& line : evidence(each, diff, program)) {
    if (!line.is_command || comparison.change == Change::worse) text += fmt::format("  {}\n", line.text);
  }
  return text + "\n";
}

// Cases that get no paragraph of their own, with a line for each cause.
class CasesByCause {
 public:
  void add(const std::string& id, const Comparison& comparison) {
    if (comparison.change == Change::identical ? comparison.reason.empty()
                                               : comparison.change <= Change::worse)
      return;
    const char* link = comparison.change == Change::identical ? ", but " : ", as ";
    ids_[fmt::format("{}{}{}", name_of(comparison.change), comparison.reason.empty() ? "" : link,
                     comparison.reason)]
        .push_back(id);
  }

  std::string lines(std::string_view indent) const {
    std::string text;
    for (const auto& [cause, ids] : ids_)
      text += one_line(fmt::format("{}{}: {}", indent, cause, first_few(ids))) + "\n";
    return text;
  }

 private:
  std::map<std::string, std::vector<std::string>> ids_;
};

std::string uncompared_cases(const Diff& diff) {
  CasesByCause cases;
  for (const CaseChange& each : diff.cases) cases.add(each.id, each.comparison);
  const std::string text = cases.lines("");
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string baseline_notes(const Report& report) {
  CasesByCause cases;
  for (const CaseResult& each : report.cases) {
    if (each.comparison &&
        (each.comparison->change == Change::identical || each.comparison->change == Change::incomparable))
      cases.add(each.id, *each.comparison);
  }
  return cases.lines("  ");
}

std::string terminal_text(const Diff& diff, const std::string& program) {
  std::string text = what_differs(diff);
  for (const Change change : {Change::worse, Change::better, Change::changed}) {
    for (const CaseChange& each : diff.cases) {
      if (each.comparison.change == change) text += changed_case(each, diff, program);
    }
  }
  return text + uncompared_cases(diff) +
         fmt::format("{}{}\n", diff.is_complete() ? "" : "INCOMPLETE, as a run was interrupted: ",
                     describe_totals(diff));
}

}  // namespace ulpgate::reports
