#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/render/formats.hpp"
#include "reports/table/formats.hpp"
#include "reports/table/layout.hpp"

namespace ulpgate::embedded {
extern const char* const table_style;
}  // namespace ulpgate::embedded

namespace ulpgate::reports::table {
namespace {

// A browser would break a line at the minus sign of an exponent, and nowhere in a long name. So each word
// stays whole, but for a long one, which may break anywhere.
std::string html_code(const std::string& text) {
  constexpr std::size_t longest_whole_word = 26;
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(' ', start), text.size());
    const std::string word = text.substr(start, end - start);
    words.push_back(word.size() > longest_whole_word
                        ? fmt::format(R"(<span class="long">{}</span>)", as_markup(word))
                    : word.find('-') == std::string::npos
                        ? as_markup(word)
                        : fmt::format(R"(<span class="unbroken">{}</span>)", as_markup(word)));
    start = end + 1;
  }
  return fmt::format("<code>{}</code>", fmt::join(words, " "));
}

std::string html_piece(const TextPiece& piece) {
  switch (piece.style) {
    case PieceStyle::plain:
      return as_markup(piece.text);
    case PieceStyle::code:
      return html_code(piece.text);
    case PieceStyle::note:
      return fmt::format(R"(<a class="note" href="#note-{0}">[{0}]</a>)", piece.text);
    default:
      const char* name = piece.style == PieceStyle::faint  ? "faint"
                         : piece.style == PieceStyle::good ? "good"
                         : piece.style == PieceStyle::bad  ? "bad"
                                                           : "notable";
      return fmt::format(R"(<span class="{}">{}</span>)", name, as_markup(piece.text));
  }
}

std::string html_cell(const LayoutCell& cell) {
  std::string html;
  for (const PieceLine& line : cell) {
    if (&line != &cell.front()) html += "<br>";
    for (const TextPiece& piece : line) {
      if (&piece != &line.front()) html += piece.style == PieceStyle::note ? "&nbsp;" : " ";
      html += html_piece(piece);
    }
  }
  return html;
}

std::string html_section(const LayoutSection& section, std::size_t number) {
  const std::vector<LayoutColumn>& columns = section.columns;
  const auto begins_report = [&](std::size_t i) {
    return i != 0 && columns[i].report != columns[i - 1].report;
  };
  const auto rule_before = [&](std::size_t i) {
    return begins_report(i) ? R"( class="first-of-report")" : "";
  };

  std::string reports;
  std::string titles;
  std::size_t report_count = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    titles += fmt::format(R"(<th scope="col"{}>{}</th>)", rule_before(i), columns[i].title);
    if (i != 0 && !begins_report(i)) continue;
    report_count += begins_report(i) ? 1 : 0;
    reports += fmt::format(R"(<th colspan="{}"{}>{}</th>)",
                           std::ranges::count(columns, columns[i].report, &LayoutColumn::report),
                           rule_before(i), as_markup(columns[i].report));
  }
  std::string html =
      fmt::format("<h2 id=\"part-{}\">{}</h2>\n<section{}><table>\n<thead>{}<tr>{}</tr></thead>\n<tbody>\n",
                  number, as_markup(section.title), report_count > 2 ? R"( class="wide")" : "",
                  report_count == 0 ? "" : "<tr>" + reports + "</tr>", titles);
  for (const LayoutRow& row : section.rows) {
    html += fmt::format(R"(<tr{}><th scope="row">{}</th>)",
                        row.continues_function ? R"( class="continued")" : "", html_cell(row.cells[0]));
    for (std::size_t i = 1; i < columns.size(); ++i) {
      // A narrow screen hides the table's heading, and shows this instead.
      const std::string report =
          begins_report(i) ? fmt::format(R"(<span class="report">{}</span>)", as_markup(columns[i].report))
                           : "";
      html += fmt::format(R"(<td data-title="{}"{}>{}{}</td>)", columns[i].title, rule_before(i), report,
                          html_cell(row.cells[i]));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></section>\n";
}

}  // namespace

std::string html_table(const BudgetTable& table) {
  const TableLayout layout = layout_of(table);
  std::string body;
  for (const LayoutCell& run : layout.runs) body += fmt::format("<p>{}</p>\n", html_cell(run));
  body += fmt::format("<p>{}</p>\n", as_markup(layout.introduction));
  if (layout.sections.size() > 1) {
    body += "<nav>";
    for (std::size_t i = 0; i < layout.sections.size(); ++i)
      body += fmt::format(R"(<a href="#part-{}">{}</a> )", i + 1, as_markup(layout.sections[i].title));
    body += "</nav>\n";
  }
  for (std::size_t i = 0; i < layout.sections.size(); ++i) body += html_section(layout.sections[i], i + 1);
  std::size_t number = 0;
  for (const auto& [title, notes] :
       {std::pair("Sources", &layout.sources), std::pair("Notes", &layout.remarks)}) {
    if (notes->empty()) continue;
    body += fmt::format("<h2>{}</h2>\n<ol start=\"{}\">\n", title, number + 1);
    for (const std::string& note : *notes)
      body += fmt::format("<li id=\"note-{}\">{}</li>\n", ++number, as_markup(note));
    body += "</ol>\n";
  }
  body += "<h2>Terms</h2>\n<ul>\n";
  for (const std::string& sentence : layout.legend) body += fmt::format("<li>{}</li>\n", as_markup(sentence));
  body += "</ul>\n";
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                     as_markup(layout.title), embedded::table_style, body);
}

}  // namespace ulpgate::reports::table
