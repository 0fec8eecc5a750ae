// A whole document. It uses only packages and fonts that every installation of LaTeX has.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>

#include "reports/table/formats.hpp"
#include "reports/table/layout.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports::table {
namespace {

constexpr double margin_mm = 12;
constexpr double column_gap_mm = 2;

// `character` is one of more than one byte, in UTF-8. pdflatex stops at a character that its fonts lack, so
// all but a few are written as their numbers.
std::string latex_of_non_ascii(const std::string& character) {
  static const std::map<std::string, std::string> symbols{
      {"≥", "$\\geq$"},   {"≤", "$\\leq$"},        {"≠", "$\\neq$"},
      {"π", "$\\pi$"},    {"∞", "$\\infty$"},      {"−", "$-$"},
      {"×", "$\\times$"}, {"—", "\\textemdash{}"}, {"–", "\\textendash{}"}};
  if (symbols.contains(character)) return symbols.at(character);
  unsigned code = static_cast<unsigned char>(character[0]) & (0x7fU >> character.size());
  for (const char c : character.substr(1)) code = (code << 6) | (static_cast<unsigned char>(c) & 0x3fU);
  // The letters of Latin-1, but for eth and thorn.
  const bool is_in_font =
      code >= 0xc0 && code <= 0xff && code != 0xf7 && (code | 0x20) != 0xf0 && (code | 0x20) != 0xfe;
  return is_in_font ? character : fmt::format("{{[}}U+{:04X}{{]}}", code);
}

std::string latex_of_ascii(char c, bool is_code) {
  const auto is_in = [&](std::string_view set) { return set.find(c) != std::string_view::npos; };
  if (c == '`') return "{\\ttfamily\\char18}";  // its own place holds a quotation mark
  // Only the typewriter font has these in their usual places.
  if (is_in("\\{}_^~\"") || (is_code && is_in("<>|"))) return fmt::format("{{\\ttfamily\\char{}}}", int{c});
  if (is_in("<>|")) return fmt::format("${{{}}}$", c);
  if (is_in("#$%&")) return fmt::format("{{\\char{}}}", int{c});
  // The command before it would take one of these for an option.
  if (is_in("[]*")) return fmt::format("{{{}}}", c);
  return {c};
}

std::string as_latex(const std::string& raw, bool is_code = false) {
  // A long word may break after a separator, and one of the greatest length anywhere.
  constexpr std::size_t long_word = 6;
  constexpr std::size_t longest_word = 26;
  const std::string text = one_line(raw);
  std::string latex;
  std::size_t unbroken = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char c = text[i];
    const std::size_t bytes = std::max(1, std::countl_one(static_cast<unsigned char>(c)));
    latex += bytes == 1 ? latex_of_ascii(c, is_code) : latex_of_non_ascii(text.substr(i, bytes));
    i += bytes;
    const char next = i < text.size() ? text[i] : ' ';
    unbroken = c == ' ' ? 0 : unbroken + 1;
    const bool separates = std::string_view("/_:<").find(c) != std::string_view::npos && next != c;
    if (next != ' ' && unbroken >= (separates ? long_word : longest_word)) {
      latex += "\\allowbreak{}";
      unbroken = 0;
    } else if (c == next && (c == '-' || c == '\'')) {
      latex += "\\kern0pt{}";  // the two would become a dash or a quotation mark
    }
  }
  return latex;
}

std::string latex_piece(const TextPiece& piece) {
  const std::string text = as_latex(piece.text, piece.style == PieceStyle::code);
  if (piece.style == PieceStyle::note) return fmt::format("{{[{}]}}", text);
  if (piece.style == PieceStyle::code) return fmt::format("\\texttt{{{}}}", text);
  if (piece.style == PieceStyle::faint) return fmt::format("\\ulpfaint{{{}}}", text);
  if (piece.style == PieceStyle::notable) return fmt::format("\\ulpknown{{{}}}", text);
  return piece.style == PieceStyle::bad ? fmt::format("\\ulpfail{{{}}}", text) : text;
}

std::string latex_cell(const LayoutCell& cell) {
  std::string latex;
  for (const PieceLine& line : cell) {
    if (&line != &cell.front()) latex += "\\newline ";
    for (const TextPiece& piece : line) {
      if (&piece != &line.front()) latex += piece.style == PieceStyle::note ? "~" : " ";
      latex += latex_piece(piece);
    }
  }
  return latex;
}

double width_of(const LayoutSection& section) {
  double width = 0;
  for (const LayoutColumn& column : section.columns) width += column.width;
  return width;
}

std::string latex_section(const LayoutSection& section) {
  const std::vector<LayoutColumn>& columns = section.columns;
  const auto paragraph = [](double width) {
    return fmt::format(">{{\\raggedright\\arraybackslash}}p{{{:.1f}mm}}", width - column_gap_mm);
  };
  std::string types;
  std::vector<std::string> titles;
  std::vector<std::string> reports;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& report = columns[i].report;
    types += paragraph(columns[i].width);
    titles.push_back(fmt::format("\\textbf{{{}}}", columns[i].title));
    if (report.empty()) {
      reports.emplace_back();
    } else if (report == columns[i - 1].report) {
      reports.push_back(fmt::format("\\multicolumn{{2}}{{{}}}{{\\textbf{{{}}}}}",
                                    paragraph(columns[i - 1].width + columns[i].width), as_latex(report)));
    }
  }
  // The title is part of the table's heading, so that it is on every page and never alone at the foot of one.
  std::string latex = fmt::format(
      "\n\\begin{{longtable}}{{{}}}\n\\multicolumn{{{}}}{{l}}{{\\large\\textbf{{{}}}}}\\\\[2pt]\n\\hline\n",
      types, columns.size(), as_latex(section.title));
  if (!columns.back().report.empty()) latex += fmt::format("{} \\\\\n", fmt::join(reports, " & "));
  latex += fmt::format("{} \\\\\n\\hline\n\\endhead\n\\hline\n\\endfoot\n", fmt::join(titles, " & "));
  for (std::size_t i = 0; i < section.rows.size(); ++i) {
    std::vector<std::string> cells;
    for (const LayoutCell& cell : section.rows[i].cells) cells.push_back(latex_cell(cell));
    // A row may have several lines, so rows have a small gap between them, and functions a larger one.
    const bool ends_function = i + 1 < section.rows.size() && !section.rows[i + 1].continues_function;
    latex +=
        fmt::format("{} \\\\ \\noalign{{\\vskip {}pt}}\n", fmt::join(cells, " & "), ends_function ? 4 : 1.5);
  }
  return latex + "\\end{longtable}\n";
}

}  // namespace

std::string latex_table(const BudgetTable& table) {
  const TableLayout layout = layout_of(table);
  // A4 in landscape, or wider if there are too many reports for that.
  double paper_mm = 297;
  for (const LayoutSection& section : layout.sections)
    paper_mm = std::max(paper_mm, width_of(section) + 2 * margin_mm + 1);
  std::string latex = fmt::format(
      R"(% Made by ulpgate table. To use it in another document, copy the packages and \newcommand lines into
% its preamble, and all that is between \begingroup and \endgroup onto pages that are wide enough.
\documentclass{{article}}
\usepackage[paperwidth={:.0f}mm,paperheight=210mm,margin={}mm,includefoot,footskip=7mm]{{geometry}}
\usepackage{{array,color,longtable}}
\newcommand{{\ulpfaint}}[1]{{\textcolor[gray]{{0.35}}{{#1}}}}
\newcommand{{\ulpknown}}[1]{{\textcolor[rgb]{{0.6,0.35,0}}{{\textbf{{#1}}}}}}
\newcommand{{\ulpfail}}[1]{{\textcolor[rgb]{{0.75,0.1,0.1}}{{\textbf{{#1}}}}}}
\begin{{document}}
\begingroup
\footnotesize\raggedright\frenchspacing
\hyphenpenalty=10000 \exhyphenpenalty=10000
\setlength{{\tabcolsep}}{{{}mm}}\setlength{{\extrarowheight}}{{1pt}}\setlength{{\LTleft}}{{0pt}}
\section*{{{}}}
)",
      paper_mm, margin_mm, column_gap_mm / 2, as_latex(layout.title));
  for (const LayoutCell& run : layout.runs) latex += fmt::format("{}\\par\\medskip\n", latex_cell(run));
  latex += as_latex(layout.introduction) + "\n";
  for (const LayoutSection& section : layout.sections) latex += latex_section(section);
  std::size_t number = 0;
  for (const auto& [title, notes] :
       {std::pair("Sources", &layout.sources), std::pair("Notes", &layout.remarks)}) {
    if (!notes->empty()) latex += fmt::format("\n\\subsection*{{{}}}\n", title);
    for (const std::string& note : *notes)
      latex += fmt::format("\\hangindent=9mm\\makebox[9mm][l]{{[{}]}}{}\\par\n", ++number, as_latex(note));
  }
  latex += "\n\\subsection*{Terms}\n";
  for (const std::string& sentence : layout.legend) latex += as_latex(sentence) + "\\par\n";
  return latex + "\\endgroup\n\\end{document}\n";
}

}  // namespace ulpgate::reports::table
