#include <fmt/format.h>

#include <cctype>
#include <map>

#include "reports/notes.hpp"
#include "reports/render/formats.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

// A comment on a pull request holds 65,536 characters, and nobody reads so many.
constexpr std::size_t most_rows = 30;
constexpr std::size_t most_explained = 5;
constexpr std::size_t most_known = 100;

std::string clipped(const std::string& text) { return one_line(fmt::format("{:.400}", text)); }

std::string as_markdown(const std::string& raw) { return escaped_markdown(clipped(raw)); }

}  // namespace

std::string escaped_markdown(const std::string& raw) {
  const std::string text = one_line(raw);
  const auto is_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string markdown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool inside_a_word = c == '_' && is_word(i - 1) && is_word(i + 1);
    const bool is_markup = std::string_view("\\`*_[<>&|~$!#").find(c) != std::string_view::npos;
    markdown += is_markup && !inside_a_word ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    // Forges find mentions, references and links after unescaping, so a word joiner breaks them up.
    const bool links =
        c == '@' || c == '#' || c == '!' || (c == ':' && text[i + 1] != ' ') || markdown.ends_with("www");
    if (links) markdown += "&#8288;";
  }
  return markdown;
}

namespace {

std::string ulp_text(double ulp) { return fmt::format("{:.4g}", ulp); }

bool is_news(const Item& item, bool is_diff) {
  if (is_diff) return item.tone != Tone::good;
  const Comparison* comparison = item.comparison;
  return item.tone == Tone::bad || (comparison != nullptr && comparison->change != Change::identical &&
                                    comparison->change != Change::incomparable);
}

std::string markdown_row(const Item& item, bool is_diff) {
  const Comparison* comparison = item.comparison;
  std::string outcome = item.tone == Tone::bad ? "**" + item.outcome + "**" : item.outcome;
  if (item.row.severity == Severity::within_budget) outcome += ", within budget";
  if (!is_diff && comparison != nullptr) outcome += fmt::format(", {}", name_of(comparison->change));
  std::string error = !is_diff && item.after->ran() ? ulp_text(item.after->figures.max_ulp) : "";
  if (comparison != nullptr) {
    if (const std::optional<ErrorPair> errors = is_diff ? item.row.errors : errors_to_show(*comparison))
      error = fmt::format("{} → {}", ulp_text(errors->before), ulp_text(errors->after));
  }
  std::string extent = is_diff ? "" : budget_text(*item.after);
  if (is_diff && comparison->inputs) extent = std::to_string(comparison->inputs->changed);
  const bool for_the_change = !is_diff && item.tone != Tone::bad && comparison != nullptr;
  return fmt::format("| {} | {} | {} | {} | {} |\n", outcome, as_markdown(item.id), error,
                     as_markdown(extent), as_markdown(for_the_change ? comparison->reason : item.reason));
}

std::string markdown_group_row(const DiffAnswer& answer) {
  std::vector<std::string> ids;
  for (const DiffRow& row : answer.group) ids.push_back(row.change->id);
  const bool fails = std::ranges::any_of(answer.group, &DiffRow::fails);
  return fmt::format("| {0}{1} worse{0} | {2} | | | {3} |\n", fails ? "**" : "", ids.size(),
                     as_markdown(first_few(ids)), only_at_subnormals);
}

std::string markdown_notes(const DiffAnswer& answer) {
  std::string text;
  for (const AnswerNote& note : answer.notes)
    text += fmt::format("- **{}:** {}\n", note.topic, as_markdown(note.text));
  return text.empty() ? text : text + "\n";
}

std::string markdown_toolchain(const View& view) {
  if (view.differences.empty()) {
    const std::string arithmetic = describe_arithmetic(view.after->backend);
    return fmt::format("Backend {}; effort {}{}.\n", as_markdown(describe(view.after->backend)),
                       as_markdown(view.after->effort), arithmetic.empty() ? "" : "; " + arithmetic);
  }
  std::string text = "| | old | new |\n|---|---|---|\n";
  for (const ToolchainChange& each : view.differences)
    text += fmt::format("| {} | {} | {} |\n", as_markdown(each.what), as_markdown(each.before),
                        as_markdown(each.after));
  return text;
}

// A green run is not one in which nothing was wrong, or everything was promised.
std::string markdown_what_green_allows(const Report& report) {
  std::string text;
  if (report.count(Status::measured) != 0)
    text += "\nA *measured* case has no documented bound on some of its inputs.\n";
  std::vector<std::string> undecided;
  for (const CaseResult& result : report.cases) {
    if (result.depends_on_model) undecided.push_back(result.id);
  }
  if (!undecided.empty()) {
    text += fmt::format(
        "\nThe emulator cannot tell whether these keep their limits, since its models disagree: {}.\n",
        as_markdown(first_few(undecided)));
  }
  std::map<std::string, std::vector<std::string>> known;
  for (const CaseResult& result : report.cases) {
    for (const RegionResult& region : result.regions) {
      if (result.status != Status::known || region.figures.known == 0 || !region.known_failure) continue;
      std::vector<std::string>& ids = known[region.known_failure->known_failure];
      if (ids.empty() || ids.back() != result.id) ids.push_back(result.id);
    }
  }
  if (known.empty()) return text;
  text +=
      "\n<details><summary>The <i>known</i> cases break their limits, in ways that are on "
      "record</summary>\n\n";
  for (std::size_t count = 0; const auto& [reason, ids] : known) {
    if (++count > most_known) break;
    const std::string others = ids.size() == 1 ? "" : fmt::format(" and {} more", ids.size() - 1);
    text += fmt::format("- {}{}: {}\n", as_markdown(ids.front()), others, as_markdown(reason));
  }
  if (known.size() > most_known) text += fmt::format("- And {} more.\n", known.size() - most_known);
  return text + "\n</details>\n";
}

}  // namespace

std::string markdown_text(const View& view) {
  std::string text =
      fmt::format("### {} ulpgate{}: {}\n\n{}{}\n{}.\n", view.is_green ? "✅" : "❌",
                  view.is_diff ? " diff" : "", as_markdown(view.headline), markdown_notes(view.answer),
                  markdown_toolchain(view), view.totals.empty() ? "No case" : view.totals);
  std::string rows;
  std::string details;
  std::size_t count = 0;
  for (const Item& item : view.items) {
    // The first case of a group stands for it.
    const bool is_in_group = view.answer.is_in_group(item.row);
    if (is_in_group && item.row.change != view.answer.group.front().change) continue;
    if (!is_news(item, view.is_diff) || ++count > most_rows) continue;
    rows += is_in_group ? markdown_group_row(view.answer) : markdown_row(item, view.is_diff);
    if (item.tone != Tone::bad || count > most_explained) continue;
    // Indented code, which nothing in it can end.
    details += fmt::format("\n    {}\n", clipped(item.id));
    for (const EvidenceLine& line : item.evidence) details += fmt::format("      {:.2000}\n", line.text);
  }
  if (count == 0) return view.is_diff ? text : text + markdown_what_green_allows(*view.after);
  text += fmt::format("\n| | case | {} | {} | why |\n|---|---|--:|---|---|\n{}",
                      view.is_diff ? "ulp" : "max ulp", view.is_diff ? "inputs changed" : "budget", rows);
  if (count > most_rows) text += fmt::format("\nAnd {} more.\n", count - most_rows);
  return details.empty() ? text
                         : text + "\n<details><summary>To reproduce</summary>\n" + details + "\n</details>\n";
}

}  // namespace ulpgate::reports
