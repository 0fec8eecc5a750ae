#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "reports/render/formats.hpp"
#include "reports/table/formats.hpp"
#include "reports/table/layout.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports::table {
namespace {

// At the start of a line, a digit, a sign or a space could begin a list, a rule or code.
std::string markdown_block(const std::string& text) {
  std::string markdown = escaped_markdown(text);
  const auto first = static_cast<unsigned char>(markdown.empty() ? 'a' : markdown[0]);
  if (first >= 0x80 || first == '&' || std::isalpha(first) != 0) return markdown;
  return fmt::format("&#{};{}", static_cast<int>(first), markdown.substr(1));
}

std::string markdown_piece(const TextPiece& piece) {
  const std::string& text = piece.text;
  if (piece.style == PieceStyle::note) return fmt::format("[{}]", text);
  // Nothing can be escaped between backticks, so code that holds one, or would end the cell, is plain text.
  if (piece.style == PieceStyle::code && !text.empty() && text.find_first_of("`|\\") == std::string::npos)
    return fmt::format("`{}`", one_line(text));
  const bool is_bold = piece.style == PieceStyle::bad || piece.style == PieceStyle::notable;
  return fmt::format("{0}{1}{0}", is_bold ? "**" : "", escaped_markdown(text));
}

std::string markdown_cell(const LayoutCell& cell) {
  std::string text;
  for (const PieceLine& line : cell) {
    if (&line != &cell.front()) text += "<br>";
    for (const TextPiece& piece : line) text += (&piece == &line.front() ? "" : " ") + markdown_piece(piece);
  }
  return text;
}

std::string markdown_section(const LayoutSection& section) {
  std::string text = fmt::format("\n### {}\n\n|", section.title);
  std::string rule = "|";
  for (const LayoutColumn& column : section.columns) {
    text += fmt::format(" {}{} |", column.report.empty() ? "" : escaped_markdown(column.report) + "<br>",
                        column.title);
    rule += "---|";
  }
  text += "\n" + rule + "\n";
  for (const LayoutRow& row : section.rows) {
    for (const LayoutCell& cell : row.cells) text += fmt::format("| {} ", markdown_cell(cell));
    text += "|\n";
  }
  return text;
}

}  // namespace

std::string markdown_table(const BudgetTable& table) {
  const TableLayout layout = layout_of(table);
  std::string text = fmt::format("## {}\n", escaped_markdown(layout.title));
  for (const LayoutCell& run : layout.runs) text += fmt::format("\n{}\n", markdown_cell(run));
  text += fmt::format("\n{}\n", layout.introduction);
  for (const LayoutSection& section : layout.sections) text += markdown_section(section);
  std::size_t number = 0;
  for (const auto& [title, notes] :
       {std::pair("Sources", &layout.sources), std::pair("Notes", &layout.remarks)}) {
    if (!notes->empty()) text += fmt::format("\n### {}\n\n", title);
    for (const std::string& note : *notes) text += fmt::format("{}. {}\n", ++number, markdown_block(note));
  }
  return text + fmt::format("\n### Terms\n\n- {}\n", fmt::join(layout.legend, "\n- "));
}

}  // namespace ulpgate::reports::table
