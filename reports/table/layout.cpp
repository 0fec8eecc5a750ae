#include "reports/table/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

namespace ulpgate::reports::table {
namespace {

void for_each_summary(const BudgetTable& table, const auto& visit) {
  for (const BudgetRow& row : table.rows) {
    for (const std::optional<RegionSummary>& summary : row.summaries) {
      if (summary) visit(*summary);
    }
  }
}

void collect_notes(const BudgetTable& table, TableLayout& layout) {
  const auto add = [](std::vector<std::string>& notes, const std::string& text) {
    if (!text.empty() && std::ranges::find(notes, text) == notes.end()) notes.push_back(text);
  };
  for_each_summary(table, [&](const RegionSummary& summary) {
    add(layout.sources, summary.source);
    for (const std::string& remark : summary.remarks) add(layout.remarks, remark);
  });
}

TextPiece note_on(const std::string& text, const std::vector<std::string>& notes, std::size_t first) {
  return {std::to_string(first + (std::ranges::find(notes, text) - notes.begin())), PieceStyle::note};
}

LayoutCell bound_cell(const RegionSummary& summary, const TableLayout& layout) {
  if (summary.basis.empty()) return {};
  LayoutCell cell{{{summary.basis == "none" ? "none" : summary.bound}}};
  if (summary.basis == "derived") cell[0].push_back({"(derived)", PieceStyle::faint});
  if (summary.basis == "user") cell[0].push_back({"(user's limit)", PieceStyle::faint});
  if (summary.basis == "observed" || summary.basis == "floor") {
    const char* kind = summary.basis == "floor" ? "floor" : "observed limit";
    cell = {{{"not documented"}}, {{fmt::format("{}: {}", kind, summary.bound), PieceStyle::faint}}};
  }
  if (!summary.source.empty()) cell.back().push_back(note_on(summary.source, layout.sources, 1));
  return cell;
}

PieceStyle style_of(Tone tone) {
  if (tone == Tone::bad) return PieceStyle::bad;
  if (tone == Tone::notable) return PieceStyle::notable;
  return tone == Tone::good ? PieceStyle::good : PieceStyle::plain;
}

// What is over its bound is marked as a failure, unless the case is a known one.
PieceStyle style_if_over(const RegionSummary& summary) {
  if (!summary.is_over) return PieceStyle::plain;
  return summary.tone == Tone::notable ? PieceStyle::notable : PieceStyle::bad;
}

LayoutCell error_cell(const RegionSummary& summary) {
  LayoutCell cell;
  if (!summary.mismatches.empty()) cell.push_back({{summary.mismatches, style_if_over(summary)}});
  if (!summary.error.empty()) {
    const bool is_the_cause = summary.mismatches.empty();
    cell.push_back({{(summary.all_tried ? "" : "≥ ") + summary.error,
                     is_the_cause ? style_if_over(summary) : PieceStyle::plain}});
    // Steps are coarse, and published errors are in ulp.
    if (summary.measure == "steps" && summary.size != 0) {
      const double ulp = summary.max_ulp.value_or(0);
      cell.back().push_back({fmt::format("({:.{}g} ulp)", ulp, ulp < 1e4 ? 4 : 3), PieceStyle::faint});
    }
  }
  if (!summary.excused.empty()) cell.push_back({{summary.excused, PieceStyle::faint}});
  return cell;
}

LayoutCell input_cell(const RegionSummary& summary) {
  LayoutCell cell;
  if (!summary.input.empty()) cell.push_back({{summary.input, PieceStyle::code}});
  if (!summary.input_hint.empty()) cell.push_back({{summary.input_hint, PieceStyle::faint}});
  if (!summary.tensor_data.empty()) cell.push_back({{summary.tensor_data, PieceStyle::faint}});
  if (!summary.input_over.empty())
    cell.push_back({{"over at", PieceStyle::faint}, {summary.input_over, PieceStyle::code}});
  return cell;
}

PieceLine status_line(const RegionSummary& summary, const TableLayout& layout) {
  const std::string& status = summary.status;
  const std::string word = status == "fail"    ? "FAIL"
                           : status == "error" ? "ERROR"
                           : status == "known" ? "known failure"
                                               : status;
  PieceLine line{{word, style_of(summary.tone)}};
  for (const std::string& remark : summary.remarks)
    line.push_back(note_on(remark, layout.remarks, layout.sources.size() + 1));
  return line;
}

LayoutCell cell_of(const std::string& text, PieceStyle style = PieceStyle::plain) {
  return text.empty() ? LayoutCell{} : LayoutCell{PieceLine{TextPiece{text, style}}};
}

// A single report has a column for each figure.
std::vector<LayoutCell> wide_cells(const RegionSummary& summary, const TableLayout& layout) {
  return {bound_cell(summary, layout),
          error_cell(summary),
          input_cell(summary),
          cell_of(summary.tried),
          cell_of(summary.room, style_if_over(summary)),
          LayoutCell{status_line(summary, layout)}};
}

// Side by side, each report has two columns, with the figures under each other.
std::vector<LayoutCell> narrow_cells(const std::optional<RegionSummary>& summary, const TableLayout& layout) {
  if (!summary) return {cell_of("—", PieceStyle::faint), LayoutCell{}};
  LayoutCell bound = bound_cell(*summary, layout);
  if (!summary->room.empty()) {
    bound.push_back({{(summary->is_over ? "" : "room: ") + summary->room, style_if_over(*summary)}});
  }
  bound.push_back(status_line(*summary, layout));
  LayoutCell error = error_cell(*summary);
  if (LayoutCell input = input_cell(*summary); !input.empty()) {
    const char* word = summary->input_hint == "not recorded" ? "input" : "at";
    input[0].insert(input[0].begin(), TextPiece{word, PieceStyle::faint});
    error.insert(error.end(), input.begin(), input.end());
  }
  if (!summary->tried.empty()) error.push_back({{"tried: " + summary->tried, PieceStyle::faint}});
  return {bound, error};
}

LayoutSection section_of(std::span<const BudgetRow> rows, const BudgetTable& table,
                         const TableLayout& layout) {
  const bool has_regions =
      std::ranges::any_of(rows, [](const BudgetRow& row) { return row.region != "all"; });
  const bool is_single = table.columns.size() == 1;
  LayoutSection section{std::string(title_of(rows[0].family)), {}, {}};
  std::vector<LayoutColumn>& columns = section.columns;
  columns = {{"Function", has_regions ? 34.0 : 66.0, ""}, {"Type", 11, ""}};
  if (has_regions) columns.push_back({"Region", 32, ""});
  if (is_single) {
    columns.insert(columns.end(), {{"Bound", 41, ""},
                                   {"Worst error", 38, ""},
                                   {"At", 42, ""},
                                   {"Tried", 24, ""},
                                   {"Room", 22, ""},
                                   {"Status", 29, ""}});
  } else {
    const double each = std::max(32.0, 97.0 / static_cast<double>(table.columns.size()));
    for (const ReportColumn& report : table.columns) {
      columns.insert(columns.end(), {{"Bound and status", each - 6, report.heading},
                                     {"Worst error", each + 6, report.heading}});
    }
  }

  const BudgetRow* above = nullptr;
  for (const BudgetRow& row : rows) {
    LayoutRow& shown = section.rows.emplace_back();
    shown.continues_function =
        above != nullptr && parts_of(above->id).operation == parts_of(row.id).operation;
    above = &row;
    LayoutCell names;
    for (const CalledName& name : row.names) {
      names.push_back({{name.code, PieceStyle::code}});
      if (!name.qualifier.empty()) names.back().push_back({name.qualifier, PieceStyle::faint});
    }
    shown.cells = {names, cell_of(row.type)};
    if (has_regions) shown.cells.push_back(cell_of(row.region));
    for (const std::optional<RegionSummary>& summary : row.summaries) {
      std::ranges::move(is_single ? wide_cells(summary.value(), layout) : narrow_cells(summary, layout),
                        std::back_inserter(shown.cells));
    }
  }
  return section;
}

LayoutCell paragraph_on(const ReportColumn& column) {
  LayoutCell lines;
  const std::string name = column.letter.empty() ? "" : column.heading + ". ";
  const std::string date = column.date.empty() ? "The report has no date" : "Run on " + column.date;
  lines.push_back({{fmt::format("{}{}. {}.", name, date, column.totals)}});
  for (const std::string& warning : column.warnings) lines.push_back({{warning, PieceStyle::bad}});
  lines.push_back({{column.facts, PieceStyle::faint}});
  return lines;
}

// It explains only the words that this table uses.
std::vector<std::string> legend_of(const BudgetTable& table) {
  std::set<std::string> used;
  for_each_summary(table, [&](const RegionSummary& summary) {
    used.insert({summary.basis, summary.measure, summary.status, summary.tried, "room " + summary.room});
    if (!summary.mismatches.empty() || !summary.excused.empty()) used.insert("mismatch");
    if (!summary.input_hint.empty()) used.insert("hint");
  });
  for (const BudgetRow& row : table.rows) {
    if (std::ranges::count(row.summaries, false, [](const auto& each) { return each.has_value(); }) != 0)
      used.insert("dash");
  }
  std::vector<std::string> legend{
      "The status is that of the function and type as a whole, in each of its rows."};
  const auto explain = [&](std::initializer_list<const char*> words, const char* sentence) {
    if (std::ranges::any_of(words, [&](const char* word) { return used.contains(word); }))
      legend.emplace_back(sentence);
  };
  explain({"search"}, "A search tries samples, and then looks for worse inputs near the worst.");
  explain({"steps", "ulp", "ulp nearby"},
          "An ulp is the gap between two numbers of the type, and an error in ulp is taken from the exact "
          "value.");
  explain({"steps"},
          "Steps count the numbers from the correctly rounded result, so 0 steps is correctly rounded. "
          "NVIDIA and glibc call this measure ulp. The largest error in true ulp follows in brackets.");
  explain({"ulp nearby"},
          "Beside a zero of the function, an ulp nearby is that of the function's size around the zero. For "
          "a complex result it is norm-wise.");
  explain({"abs", "rel"}, "Absolute and relative errors are marked abs and rel.");
  explain({"of the bound"},
          "The bound of a sum follows from the precision of its arithmetic and from its terms.");
  explain({"derived"},
          "A derived bound comes from ulpgate's error analysis, and is not the vendor's figure.");
  explain({"observed"},
          "An observed limit is about twice the worst error of earlier runs. Nobody promises it.");
  explain({"floor"}, "The floor asks only that half the digits are right. Nobody promises it.");
  explain({"measured"},
          "Measured means that nothing failed, but not every input was held to a documented bound.");
  explain({"known"},
          "A known failure breaks its bound in a way that is on record, and does not fail the gate.");
  explain({"mismatch"}, "A mismatch is a wrong result that has no size, such as NaN for a number.");
  explain({"room varies"}, "The room varies where the bound is not the same for every input.");
  explain({"hint"}, "A report does not always hold the input of an error that is not measured in ulp.");
  explain({"dash"}, "A dash means that this report divides the inputs in another way, and has other rows.");
  return legend;
}

}  // namespace

TableLayout layout_of(const BudgetTable& table) {
  TableLayout layout;
  layout.title = "Error bounds and worst errors";
  if (table.columns.size() == 1) layout.title += ": " + table.columns[0].heading;
  for (const ReportColumn& column : table.columns) layout.runs.push_back(paragraph_on(column));
  layout.introduction =
      "Each worst error is in the measure of its bound, and the room is what it leaves of that bound. Where "
      "not all inputs were tried, the error is only a lower bound (≥), and the room an upper bound (≤). The "
      "other terms are explained at the end.";
  layout.legend = legend_of(table);
  collect_notes(table, layout);
  for (auto first = table.rows.begin(); first != table.rows.end();) {
    const auto end = std::find_if(first, table.rows.end(),
                                  [&](const BudgetRow& row) { return row.family != first->family; });
    layout.sections.push_back(section_of({first, end}, table, layout));
    first = end;
  }
  return layout;
}

}  // namespace ulpgate::reports::table
