#include "reports/terminal_diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "reports/answer/answer.hpp"
#include "reports/notes.hpp"
#include "reports/terminal.hpp"
#include "reports/wrapping.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

std::string folded_line(const std::string& line) { return wrap_lines(one_line(line)); }

std::string what_differs(const Diff& diff) {
  std::string text = diff.toolchain.empty() ? "the toolchains are the same\n" : "what differs\n";
  for (const ToolchainChange& each : diff.toolchain)
    text += folded_line(fmt::format("  {:<14} {} -> {}", each.what, each.before, each.after));
  return text + folded_line("old " + describe(diff.before.backend)) +
         folded_line("new " + describe(diff.after.backend)) + "\n";
}

// The ids of cases that get no row of their own, by a sentence that says what became of them.
using IdsByCause = std::map<std::string, std::vector<std::string>>;

std::string cause_of_change(Change change, const std::string& reason) {
  const char* link = change == Change::identical ? ", but " : change == Change::changed ? ", and " : ", as ";
  return fmt::format("{}{}{}", name_of(change), reason.empty() ? "" : link, reason);
}

class DiffTextWriter {
 public:
  DiffTextWriter(const Diff& diff, const DiffTextOptions& options)
      : diff_(diff), options_(options), answer_(answer_of(diff)) {}

  std::string write() {
    const char* verdict = options_.is_green ? "PASS" : diff_.is_complete() ? "FAIL" : "INCOMPLETE";
    text_ = folded_line(fmt::format("{}: {}", verdict, answer_.headline));
    for (const AnswerNote& note : answer_.notes)
      text_ += folded_line(fmt::format("  {}: {}", note.topic, note.text));
    text_ += "\n" + what_differs(diff_);

    add_section("newly broken", Severity::broken);
    add_group();
    add_section("worse, and not shown to keep a limit", Severity::unproven);
    add_section("worse within budget", Severity::within_budget);
    add_section("better", Severity::none);
    add_other_cases();
    if (has_left_out_) text_ += "--all shows every case and its details\n";
    return text_ + fmt::format("{}: {}\n", verdict, describe_totals(diff_));
  }

 private:
  static constexpr std::size_t most_rows = 8;  // in a section
  static constexpr std::size_t most_explained = 3;

  static bool has_own_row(const DiffRow& row) {
    const Change change = row.change->comparison.change;
    return row.severity == Severity::broken || change == Change::worse || change == Change::better;
  }

  // How many of so many things to show.
  std::size_t room_for(std::size_t count, std::size_t most) {
    if (options_.all || count <= most) return count;
    has_left_out_ = true;
    return most;
  }

  void add_details(const DiffRow& row) {
    const CaseChange& change = *row.change;
    const Comparison& comparison = change.comparison;
    if (change.after && change.after->ran()) {
      const CaseResult& after = *change.after;
      const std::string was =
          comparison.old_max_ulp ? fmt::format(", was {:.4g}", *comparison.old_max_ulp) : "";
      text_ +=
          folded_line(fmt::format("    over all its inputs: {} with at most {:.4g} ulp{}; budget: {}",
                                  name_of(after.status), after.figures.max_ulp, was,
                                  after.regions.size() > 1 ? "by region" : describe_budget(after.budget)));
    }
    for (const EvidenceLine& line : evidence(change, diff_, options_.program)) {
      if (!line.is_command) {
        text_ += folded_line("    " + line.text);
      } else if (row.severity != Severity::none || options_.all) {
        text_ += fmt::format("    {}\n", line.text);
      }
    }
  }

  void add_row(const DiffRow& row, std::size_t id_width) {
    const std::string id = fmt::format("  {:<{}}", row.change->id, row.reason.empty() ? 0 : id_width);
    // Without --all, the end of a long reason is left out.
    constexpr std::size_t longest_reason = 200;
    const bool is_cut = room_for(row.reason.size(), longest_reason) < row.reason.size();
    const std::string reason = is_cut ? fmt::format("{:.{}}...", row.reason, longest_reason) : row.reason;
    text_ += folded_line(reason.empty() ? id : id + "  " + reason);
    if (options_.all || explained_ < most_explained || answer_.is_in_group(row)) {
      ++explained_;
      add_details(row);
    } else {
      has_left_out_ = true;
    }
  }

  void add_rows(const std::string& heading, std::span<const DiffRow> rows, std::size_t most) {
    if (rows.empty()) return;
    text_ += folded_line(fmt::format("{} ({})", heading, rows.size()));
    const std::span<const DiffRow> shown = rows.first(room_for(rows.size(), most));
    std::size_t id_width = 0;
    for (const DiffRow& row : shown) id_width = std::max(id_width, row.change->id.size());
    for (const DiffRow& row : shown) add_row(row, std::min<std::size_t>(id_width, 44));
    if (shown.size() < rows.size()) text_ += fmt::format("  and {} more\n", rows.size() - shown.size());
    text_ += "\n";
  }

  void add_section(const std::string& heading, Severity severity) {
    std::vector<DiffRow> rows;
    std::ranges::copy_if(answer_.rows, std::back_inserter(rows), [&](const DiffRow& row) {
      return row.severity == severity && has_own_row(row) && !answer_.is_in_group(row);
    });
    add_rows(heading, rows, severity == Severity::none ? most_explained : most_rows);
  }

  // One case stands for the group.
  void add_group() { add_rows(only_at_subnormals, answer_.group, 1); }

  void add_other_cases() {
    IdsByCause causes;
    std::vector<DiffRow> changed;
    std::vector<std::string> order;
    for (const DiffRow& row : answer_.rows) {
      const Change change = row.change->comparison.change;
      if (has_own_row(row) || (change == Change::identical && row.reason.empty() && !options_.all)) continue;
      if (change == Change::changed && options_.all) {
        changed.push_back(row);
        continue;
      }
      const std::string cause = cause_of_change(change, row.reason);
      if (!causes.contains(cause)) order.push_back(cause);
      causes[cause].push_back(row.change->id);
      has_left_out_ = has_left_out_ || change == Change::changed;
    }
    add_rows("changed", changed, most_rows);
    const std::size_t shown = room_for(order.size(), most_rows);
    for (const std::string& cause : std::span(order).first(shown)) {
      const std::vector<std::string>& ids = causes.at(cause);
      const auto named = std::span(ids).first(room_for(ids.size(), 2));
      const std::size_t others = ids.size() - named.size();
      text_ += folded_line(fmt::format("{}: {}{}", cause, fmt::join(named, ", "),
                                       others == 0 ? "" : fmt::format(" and {} more", others)));
    }
    if (shown < order.size()) text_ += fmt::format("and cases with {} other causes\n", order.size() - shown);
    if (!order.empty()) text_ += "\n";
  }

  const Diff& diff_;
  const DiffTextOptions& options_;
  DiffAnswer answer_;
  std::string text_;
  std::size_t explained_ = 0;
  bool has_left_out_ = false;
};

}  // namespace

std::string baseline_notes(const Report& report) {
  IdsByCause causes;
  for (const CaseResult& each : report.cases) {
    if (!each.comparison) continue;
    const Comparison& comparison = *each.comparison;
    if (comparison.change == Change::incomparable ||
        (comparison.change == Change::identical && !comparison.reason.empty()))
      causes[cause_of_change(comparison.change, comparison.reason)].push_back(each.id);
  }
  std::string text;
  for (const auto& [cause, ids] : causes) text += folded_line(fmt::format("  {}: {}", cause, first_few(ids)));
  return text;
}

std::string terminal_text(const Diff& diff, const DiffTextOptions& options) {
  return DiffTextWriter(diff, options).write();
}

}  // namespace ulpgate::reports
