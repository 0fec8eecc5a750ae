#include <fmt/format.h>

#include <cctype>

#include "reports/render/formats.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

// A comment on a pull request holds 65,536 characters, and nobody reads so many.
constexpr std::size_t most_rows = 30;
constexpr std::size_t most_explained = 5;

std::string clipped(const std::string& text) { return one_line(fmt::format("{:.300}", text)); }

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

std::string ulp_text(const std::optional<double>& ulp) { return ulp ? fmt::format("{:.4g}", *ulp) : ""; }

bool is_news(const Item& item, bool is_diff) {
  if (is_diff) return item.tone != Tone::good;
  const Comparison* comparison = item.comparison;
  return item.tone == Tone::bad || (comparison != nullptr && comparison->change != Change::identical &&
                                    comparison->change != Change::incomparable);
}

std::string markdown_row(const Item& item, bool is_diff) {
  const Comparison* comparison = item.comparison;
  std::string outcome = item.tone == Tone::bad ? "**" + item.outcome + "**" : item.outcome;
  if (!is_diff && comparison != nullptr) outcome += fmt::format(", {}", name_of(comparison->change));
  std::string error = item.after != nullptr && item.after->ran() ? ulp_text(item.after->figures.max_ulp) : "";
  if (comparison != nullptr && comparison->old_max_ulp)
    error = ulp_text(comparison->old_max_ulp) + " → " + error;
  std::string extent = is_diff ? "" : budget_text(*item.after);
  if (is_diff && comparison->inputs) extent = std::to_string(comparison->inputs->changed);
  const bool for_the_change = item.tone != Tone::bad && comparison != nullptr;
  return fmt::format("| {} | {} | {} | {} | {} |\n", outcome, as_markdown(item.id), error,
                     as_markdown(extent), as_markdown(for_the_change ? comparison->reason : item.reason));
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

}  // namespace

std::string markdown_text(const View& view) {
  std::string text = fmt::format("### {} ulpgate{}: {}\n\n{}\n{}.\n", view.is_green ? "✅" : "❌",
                                 view.is_diff ? " diff" : "", view.headline, markdown_toolchain(view),
                                 view.totals.empty() ? "No case" : view.totals);
  std::string rows;
  std::string details;
  std::size_t count = 0;
  for (const Item& item : view.items) {
    if (!is_news(item, view.is_diff) || ++count > most_rows) continue;
    rows += markdown_row(item, view.is_diff);
    if (item.tone != Tone::bad || count > most_explained) continue;
    // Indented code, which nothing in it can end.
    details += fmt::format("\n    {}\n", clipped(item.id));
    for (const EvidenceLine& line : item.evidence) details += fmt::format("      {:.2000}\n", line.text);
  }
  if (count == 0) return text;
  text += fmt::format("\n| | case | max ulp | {} | why |\n|---|---|--:|--:|---|\n{}",
                      view.is_diff ? "inputs changed" : "budget", rows);
  if (count > most_rows) text += fmt::format("\nAnd {} more.\n", count - most_rows);
  return details.empty() ? text
                         : text + "\n<details><summary>To reproduce</summary>\n" + details + "\n</details>\n";
}

}  // namespace ulpgate::reports
