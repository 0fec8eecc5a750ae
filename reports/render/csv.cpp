#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "reports/render/formats.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {

// A spreadsheet would run text that starts like a formula, quoted or not. Where lists are written with
// semicolons, it starts a cell after each of those too.
std::string text_field(const std::string& text) {
  std::string field;
  bool at_start = true;
  for (const char c : one_line(text)) {
    if (at_start && std::string_view("=+-@").find(c) != std::string_view::npos) field += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    field += c == '"' ? std::string(2, c) : std::string(1, c);
  }
  return field.find_first_of(",;\"") == std::string::npos ? field : '"' + field + '"';
}

namespace {

template <class Number>
std::string number_field(bool known, Number value) {
  return known ? fmt::format("{}", value) : "";
}

std::string number_field(const std::optional<double>& value) {
  return number_field(value.has_value(), value.value_or(0));
}

using NamedColumns = std::vector<std::pair<const char*, std::string>>;

NamedColumns fields_of_a_run(const Item& item) {
  const CaseResult& result = *item.after;
  const Figures& figures = result.figures;
  const bool ran = result.ran();
  const Sample worst = figures.worst.empty() ? Sample{} : figures.worst.front();
  return {
      {"id", text_field(item.id)},
      {"status", item.outcome},
      {"inputs", std::to_string(figures.inputs)},
      {"exhaustive", result.exhaustive ? "true" : "false"},
      {"max_ulp", number_field(ran, figures.max_ulp)},
      {"max_steps", number_field(ran, figures.max_steps)},
      {"max_abs", number_field(ran, figures.max_abs)},
      {"misrounded", number_field(ran, figures.misrounded)},
      {"mismatches", number_field(ran, mismatch_count(result))},
      {"undecided", number_field(ran, figures.undecided)},
      {"budget", text_field(budget_text(result))},
      {"budget_share", number_field(budget_share(result))},
      {"budget_source", text_field(result.budget ? result.budget->source : "")},
      {"worst_input", text_field(worst.args.empty() ? "" : fmt::format("({})", fmt::join(worst.args, " ")))},
      {"baseline", item.comparison == nullptr ? "" : std::string(name_of(item.comparison->change))},
      {"seconds", fmt::format("{:.3f}", result.seconds)},
      {"reason", text_field(item.reason)}};
}

NamedColumns fields_of_a_diff(const Item& item, const View& view) {
  const Comparison& comparison = *item.comparison;
  const bool counted = comparison.inputs.has_value();
  const Changes inputs = comparison.inputs.value_or(Changes{});
  const auto status = [](const CaseResult* result) {
    return std::string(result == nullptr ? "" : name_of(result->status));
  };
  std::vector<std::string> ranges;
  ranges.reserve(comparison.ranges.size());
  for (const ChangedRange& range : comparison.ranges)
    ranges.push_back(describe_range("x", range.from, range.to));
  const std::optional<ErrorPair>& errors = item.row.errors;
  return {{"id", text_field(item.id)},
          {"change", std::string(name_of(comparison.change))},
          {"old_status", status(item.before)},
          {"new_status", status(item.after)},
          {"old_max_ulp", number_field(comparison.old_max_ulp)},
          {"new_max_ulp", number_field(comparison.new_max_ulp)},
          {"inputs_compared", number_field(counted, inputs.compared)},
          {"inputs_changed", number_field(counted, inputs.changed)},
          {"inputs_better", number_field(counted, inputs.better)},
          {"inputs_worse", number_field(counted, inputs.worse)},
          {"ranges", text_field(fmt::format("{}", fmt::join(ranges, " or ")))},
          {"reason", text_field(item.row.reason)},
          {"severity", std::string(name_of(item.row.severity))},
          {"only_subnormals", item.row.only_subnormals ? "true" : "false"},
          {"old_ulp", number_field(errors.has_value(), errors.value_or(ErrorPair{}).before)},
          {"new_ulp", number_field(errors.has_value(), errors.value_or(ErrorPair{}).after)},
          {"answer", text_field(view.headline)}};
}

// Only a document with an emulated run has the further columns, which come last.
NamedColumns fields_of(const Item& item, const View& view) {
  NamedColumns fields = view.is_diff ? fields_of_a_diff(item, view) : fields_of_a_run(item);
  const std::string& emulated = view.after->backend.emulated;
  if (view.is_diff && !(emulated.empty() && view.before->backend.emulated.empty())) {
    fields.emplace_back("old_emulated", text_field(view.before->backend.emulated));
    fields.emplace_back("new_emulated", text_field(emulated));
  } else if (!emulated.empty()) {
    fields.emplace_back("emulated", text_field(emulated));
    fields.emplace_back("approximations",
                        text_field(fmt::format("{}", fmt::join(item.after->approximations, " "))));
  }
  return fields;
}

}  // namespace

std::string csv_text(const View& view) {
  const auto line = [](const NamedColumns& fields, auto part) {
    std::string text;
    for (const auto& field : fields) text += fmt::format("{},", field.*part);
    text.pop_back();
    return text + "\r\n";
  };
  const CaseResult no_case;
  const Comparison no_comparison;
  std::string text = line(fields_of({"", "", Tone::good, "", {}, nullptr, &no_case, &no_comparison}, view),
                          &NamedColumns::value_type::first);
  for (const Item& item : view.items) text += line(fields_of(item, view), &NamedColumns::value_type::second);
  return text;
}

}  // namespace ulpgate::reports
