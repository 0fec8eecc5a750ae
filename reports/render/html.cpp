#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "numbers/names.hpp"
#include "reports/json.hpp"
#include "reports/render/arguments.hpp"
#include "reports/render/formats.hpp"
#include "reports/render/reproduce.hpp"

namespace ulpgate::embedded {
extern const char* const page_style;
extern const char* const page_basics;
extern const char* const page_words;
extern const char* const page_curves;
extern const char* const page_charts;
extern const char* const page_detail;
extern const char* const page_script;
}  // namespace ulpgate::embedded

namespace ulpgate::reports {
namespace {

constexpr std::array<std::string_view, 5> tone_names{"bad", "notable", "unchecked", "good", "absent"};

std::string_view name_of(Tone tone) { return tone_names.at(static_cast<std::size_t>(tone)); }

std::string number_cell(const std::optional<double>& value, const std::string& shown) {
  if (!value) return "<td></td>";
  return fmt::format(R"(<td class="number" data-value="{}">{}</td>)", std::min(*value, 1e308), shown);
}

std::string number_cell(const std::optional<double>& value) {
  return number_cell(value, fmt::format("{:.4g}", value.value_or(0)));
}

std::string count_cell(bool known, std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return known ? number_cell(static_cast<double>(count), digits) : "<td></td>";
}

// Cases that are "over" are sorted among themselves by the part of their outputs that is.
std::string share_cell(const CaseResult* result) {
  const std::optional<double> found = result == nullptr ? std::nullopt : budget_share(*result);
  if (!found) return "<td></td>";
  const double share = *found;
  const Figures& figures = result->figures;
  if (share == 0) return R"(<td class="number share">all correct</td>)";
  const std::string shown = std::isinf(share)            ? "over"
                            : share >= 1000              ? fmt::format("{:.0e}×", share)
                            : share >= 10                ? fmt::format("{:.0f}×", share)
                            : share > 1 && share < 1.001 ? "&gt;100%"
                            : share < 0.001              ? "&lt;0.1%"
                                                         : fmt::format("{:.1f}%", 100 * share);
  const double part_over = static_cast<double>(figures.failed + figures.known) /
                           static_cast<double>(std::max<std::uint64_t>(figures.inputs, 1));
  return fmt::format(R"(<td class="number share" data-value="{}" data-then="{}">)"
                     R"(<span class="bar{}"><i style="width:{:.0f}%"></i></span><b>{}</b></td>)",
                     std::min(share, 1e308), part_over, share > 1 ? " over" : "", 100 * std::min(share, 1.0),
                     shown);
}

std::vector<std::string> argument_names_in(const Item& item) {
  const CaseResult* result = item.after != nullptr && item.after->ran() ? item.after : item.before;
  return result == nullptr ? std::vector<std::string>{} : argument_names_of(*result);
}

// The reason of a known failure is its author's text, which names the arguments already. What follows it is
// ours.
std::string reason_for_the_page(const Item& item, const std::vector<std::string>& names) {
  std::size_t ours = 0;
  for (std::size_t i = 0; item.after != nullptr && i < item.after->regions.size(); ++i) {
    const std::optional<budgets::Entry>& known = item.after->regions[i].known_failure;
    const std::size_t start = known ? item.reason.find(known->known_failure) : std::string::npos;
    if (start != std::string::npos) ours = std::max(ours, start + known->known_failure.size());
  }
  return item.reason.substr(0, ours) + with_argument_names(item.reason.substr(ours), names);
}

std::string html_row(const Item& item, std::size_t index, bool is_diff) {
  const std::vector<std::string> names = argument_names_in(item);
  std::string cells = fmt::format(
      R"(<td data-value="{}"><span class="tag {} {}">{}</span></td><td class="id">{}</td>)",
      static_cast<int>(item.tone), name_of(item.tone), item.outcome, item.outcome, as_markup(item.id));
  if (is_diff) {
    const Comparison& comparison = *item.comparison;
    const Changes inputs = comparison.inputs.value_or(Changes{});
    const bool counted = comparison.inputs.has_value();
    const std::optional<ErrorPair>& errors = item.row.errors;
    cells += errors ? number_cell(errors->before) + number_cell(errors->after) : "<td></td><td></td>";
    cells += count_cell(counted, inputs.changed) + count_cell(counted, inputs.better) +
             count_cell(counted, inputs.worse);
  } else {
    const CaseResult& result = *item.after;
    const Figures& figures = result.figures;
    const auto if_ran = [&](double value) { return result.ran() ? std::optional(value) : std::nullopt; };
    cells += result.exhaustive ? number_cell(static_cast<double>(figures.inputs), "all")
                               : count_cell(result.ran(), figures.inputs);
    cells += number_cell(if_ran(figures.max_ulp)) +
             number_cell(if_ran(static_cast<double>(figures.max_steps))) +
             fmt::format(R"(<td class="budget">{}</td>)",
                         as_markup(with_argument_names(budget_text(result), names)));
  }
  return fmt::format(
      "<tr data-item=\"{}\" data-outcome=\"{}\" tabindex=\"0\">{}{}<td class=\"why\">{}</td></tr>\n", index,
      item.outcome, cells, share_cell(item.after), as_markup(reason_for_the_page(item, names)));
}

std::string html_table(const View& view) {
  const std::vector<std::string> numbers =
      view.is_diff
          ? std::vector<std::string>{"old ulp", "new ulp", "inputs changed", "got better", "got worse"}
          : std::vector<std::string>{"inputs", "max ulp", "steps"};
  const auto heading = [](const std::string& name, const char* kind) {
    return fmt::format(R"(<th class="{}"><button>{}</button></th>)", kind, name);
  };
  std::string text =
      fmt::format(R"(<table id="cases" class="{}"><thead><tr>)", view.is_diff ? "diff" : "report") +
      heading(view.is_diff ? "change" : "status", "") + heading("case", "id");
  for (const std::string& name : numbers) text += heading(name, "number");
  if (!view.is_diff) text += heading("budget", "budget");
  text += heading("share of budget", "number") + "</tr></thead><tbody>\n";
  for (std::size_t i = 0; i < view.items.size(); ++i) text += html_row(view.items[i], i, view.is_diff);
  return text + "</tbody></table>";
}

std::string html_notes(const DiffAnswer& answer) {
  std::string text;
  for (const AnswerNote& note : answer.notes)
    text += fmt::format("<p><b>{}:</b> {}</p>\n", note.topic, as_markup(note.text));
  return text;
}

std::string html_toolchain(const View& view) {
  std::string text;
  if (view.is_diff && view.differences.empty()) text = "<p>The toolchains are the same.</p>";
  if (!view.differences.empty()) {
    text =
        R"(<table id="differences"><tr><th>what differs</th><th class="old">old</th><th class="new">new</th></tr>)";
    for (const ToolchainChange& each : view.differences) {
      text += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>", as_markup(each.what),
                          as_markup(each.before), as_markup(each.after));
    }
    text += "</table>";
  }
  text += "<dl>";
  for (const auto& [name, value] : facts_of(*view.after)) {
    if (std::ranges::find(view.differences, name, &ToolchainChange::what) != view.differences.end()) continue;
    text += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", as_markup(name), as_markup(value));
  }
  return text + "</dl>";
}

// "4 ulp or nan mismatches for x in [0, 1]"
std::string ceiling_text(const budgets::Entry& known) {
  std::vector<std::string> parts;
  if (known.is_bounded()) parts.push_back(budgets::describe_terms(known));
  for (std::size_t kind = 0; kind < mismatch_kinds; ++kind) {
    if (known.limit.allows(static_cast<Mismatch>(kind)))
      parts.push_back(fmt::format("{} mismatches", mismatch_names[kind]));
  }
  if (known.limit.wrong_sign) parts.emplace_back("the wrong sign");
  if (known.limit.any_output) parts.emplace_back("any output");
  return fmt::format("{}{}{}", fmt::join(parts, " or "), known.ranges.empty() ? "" : " for ",
                     budgets::describe(known.ranges));
}

// The worst inputs of every region, for the plots. Their errors have the keys that a band's have.
Json listed_inputs(const CaseResult& result) {
  // A report has no error in ulp nearby for one input. It is known only for the worst of a region in which
  // the two measures have the same maximum.
  std::set<double> same_nearby;
  for (const RegionResult& region : result.all_regions()) {
    if (!region.figures.max_nearby_ulp) same_nearby.insert(region.figures.max_ulp);
  }
  Json listed = Json::array();
  for (const auto& [args, sample] : result.worst_inputs()) {
    Json input{{"args", sample->args}, {"verdict", sample->verdict}};
    if (sample->mismatch.empty()) {
      input["max_ulp"] = sample->ulp;
      input["max_abs"] = sample->absolute;
      if (same_nearby.contains(sample->ulp)) input["max_nearby_ulp"] = sample->ulp;
    }
    listed.push_back(std::move(input));
  }
  return listed;
}

// As in a report, less what the page does not show, and with its phrases.
Json side_for_the_page(const CaseResult& result, const std::vector<std::string>& names, Json& grids) {
  CaseResult shown = result;
  shown.other_models.clear();
  for (RegionResult& region : shown.regions) region.figures.worst.clear();
  if (shown.cells) {
    shown.cells->mismatch_keys.clear();
    shown.cells->mismatch_spans.clear();
    shown.cells->quick.reset();
  }
  Json json = to_json(shown);
  json["listed"] = names.empty() ? Json::array() : listed_inputs(result);
  json["rounding_ulp"] = rounding_ulp(result);
  json["budget_text"] = with_argument_names(describe_budget(result.budget), names);
  for (std::size_t i = 0; i < result.regions.size(); ++i) {
    const RegionResult& region = result.regions[i];
    json["regions"][i]["budget_text"] = with_argument_names(describe_budget(region.budget), names);
    if (region.known_failure)
      json["regions"][i]["ceiling_text"] = with_argument_names(ceiling_text(*region.known_failure), names);
  }
  if (result.tensor) json["tensor"]["text"] = describe_tensor(result);
  if (result.search) json["search"]["text"] = "The largest error is " + describe(*result.search) + ".";
  if (!result.cells) return json;
  if (!grids.contains(result.cells->grid)) {
    const CellGrid& grid = CellGrid::named(result.cells->grid);
    for (std::size_t cell = grid.size() / 2; grid.is_finite(cell); ++cell)
      grids[result.cells->grid].push_back(grid.inner(cell));
  }
  return json;
}

// With no "<", which could end the script element that holds it.
std::string data_element(const std::string& id, const Json& json) {
  std::string text = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char c : json_text(json, -1)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text + "</script>";
}

// An element for each case, so that the page parses only those that are opened.
std::string html_data(const View& view) {
  std::string text;
  Json grids = Json::object();
  for (std::size_t i = 0; i < view.items.size(); ++i) {
    const Item& item = view.items[i];
    const std::vector<std::string> names = argument_names_in(item);
    Json json{{"arguments", names}, {"reproduce", Json::array()}};
    json.get_ref<Json::object_t&>().reserve(5);
    for (const EvidenceLine& line : how_to_reproduce(item, view))
      json["reproduce"].push_back({{"text", line.text}, {"is_command", line.is_command}});
    if (item.comparison != nullptr) json["comparison"] = to_json(*item.comparison);
    if (item.before != nullptr) json["old"] = side_for_the_page(*item.before, names, grids);
    if (item.after != nullptr) json["new"] = side_for_the_page(*item.after, names, grids);
    text += data_element(fmt::format("item-{}", i), json);
  }
  return text + data_element("grids", grids);
}

// The last part runs the page, and uses those before it.
std::string html_script() {
  return std::string(embedded::page_basics) + embedded::page_words + embedded::page_curves +
         embedded::page_charts + embedded::page_detail + embedded::page_script;
}

}  // namespace

std::string html_text(const View& view) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{verdict}: {headline} - ulpgate</title>
<style>{style}</style>
</head>
<body>
<header class="{tone}">
<h1><span id="verdict">{verdict}</span> {headline}</h1>
<p>ulpgate {kind}: {totals}</p>
{notes}</header>
<main>
<section id="toolchain">{toolchain}</section>
<details id="words"><summary>What the words mean</summary></details>
<nav><input id="filter" type="search" placeholder="Filter cases, such as erfc f32" aria-label="Filter cases"><span id="outcomes"></span><output id="shown"></output></nav>
{table}
</main>
{data}
<script>{script}</script>
</body>
</html>
)",
                     fmt::arg("verdict", view.is_green ? "PASS" : "FAIL"),
                     fmt::arg("headline", view.headline), fmt::arg("style", embedded::page_style),
                     fmt::arg("tone", view.is_green ? "good" : "bad"),
                     fmt::arg("kind", view.is_diff ? "diff" : "report"), fmt::arg("totals", view.totals),
                     fmt::arg("notes", html_notes(view.answer)), fmt::arg("toolchain", html_toolchain(view)),
                     fmt::arg("table", html_table(view)), fmt::arg("data", html_data(view)),
                     fmt::arg("script", html_script()));
}

}  // namespace ulpgate::reports
