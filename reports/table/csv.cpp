#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/render/formats.hpp"
#include "reports/table/formats.hpp"

namespace ulpgate::reports::table {
namespace {

using CsvFields = std::vector<std::pair<std::string, std::string>>;

std::string csv_number(const std::optional<double>& value) { return value ? fmt::format("{}", *value) : ""; }

CsvFields report_fields(const RegionSummary& summary, const ReportColumn& column) {
  const bool has_figures = !summary.tried.empty();
  // The brackets keep a negative input from being taken for a formula.
  const std::string input = summary.input.empty() ? summary.input_hint : "(" + summary.input + ")";
  std::vector<std::string> notes = summary.remarks;
  if (!summary.excused.empty()) notes.push_back(summary.excused);
  if (!summary.input_over.empty()) notes.push_back("over the bound at " + summary.input_over);
  if (!summary.tensor_data.empty()) notes.push_back("the worst element is of the " + summary.tensor_data);
  return {{"status", summary.status},
          {"basis", summary.basis},
          {"bound", text_field(summary.bound)},
          {"source", text_field(summary.source)},
          {"measure", summary.measure},
          {"limit", csv_number(summary.limit)},
          {"worst_error", csv_number(summary.size)},
          {"max_ulp", csv_number(summary.max_ulp)},
          {"mismatches", text_field(summary.mismatches)},
          {"worst_input", text_field(input)},
          {"inputs", has_figures ? std::to_string(summary.inputs) : ""},
          {"all_inputs_tried", has_figures ? fmt::format("{}", summary.all_tried) : ""},
          {"room", text_field(summary.room)},
          {"room_share", csv_number(summary.room_share)},
          {"notes", text_field(fmt::format("{}", fmt::join(notes, "; ")))},
          {"report", text_field(column.heading)},
          {"date", text_field(column.date)},
          {"complete", fmt::format("{}", column.complete)}};
}

CsvFields row_fields(const BudgetRow& row, const std::vector<ReportColumn>& columns) {
  std::vector<std::string> names;
  names.reserve(row.names.size());
  for (const CalledName& name : row.names)
    names.push_back(name.qualifier.empty() ? name.code : name.code + " " + name.qualifier);
  CsvFields fields{{"function", text_field(fmt::format("{}", fmt::join(names, " or ")))},
                   {"type", text_field(row.type)},
                   {"region", text_field(row.region)},
                   {"case", text_field(row.id)}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string prefix = columns[i].letter.empty() ? "" : columns[i].letter + "_";
    for (auto& [title, value] : report_fields(row.summaries[i].value_or(RegionSummary{}), columns[i]))
      fields.emplace_back(prefix + title, std::move(value));
  }
  return fields;
}

}  // namespace

std::string csv_table(const BudgetTable& table) {
  const auto line = [&](const BudgetRow& row, auto part) {
    std::string text;
    for (const auto& field : row_fields(row, table.columns)) text += field.*part + ",";
    text.pop_back();
    return text + "\r\n";
  };
  BudgetRow no_row;
  no_row.summaries.resize(table.columns.size());
  std::string text = line(no_row, &CsvFields::value_type::first);
  for (const BudgetRow& row : table.rows) text += line(row, &CsvFields::value_type::second);
  return text;
}

}  // namespace ulpgate::reports::table
