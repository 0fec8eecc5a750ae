// The table as people read it. Markdown, HTML and LaTeX all write this, so they say the same.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reports/table/table.hpp"

namespace ulpgate::reports::table {

enum class PieceStyle : std::uint8_t {
  plain,
  faint,
  code,
  good,
  notable,
  bad,
  note,  // the number of a note
};

// Its text is never markup. Each format must escape it.
struct TextPiece {
  std::string text;
  PieceStyle style = PieceStyle::plain;
};
// A line's pieces are written with a space between them.
using PieceLine = std::vector<TextPiece>;
using LayoutCell = std::vector<PieceLine>;

struct LayoutColumn {
  std::string title;
  double width = 0;    // on paper, in mm
  std::string report;  // the heading of the report that it belongs to, if there are several
};

struct LayoutRow {
  std::vector<LayoutCell> cells;
  bool continues_function = false;  // the row above is of the same function
};

struct LayoutSection {
  std::string title;
  std::vector<LayoutColumn> columns;
  std::vector<LayoutRow> rows;
};

struct TableLayout {
  std::string title;
  std::vector<LayoutCell> runs;  // a paragraph on each report
  std::string introduction;
  std::vector<LayoutSection> sections;
  std::vector<std::string> sources;  // notes from 1
  std::vector<std::string> remarks;  // the notes after those
  std::vector<std::string> legend;   // what the terms mean
};

TableLayout layout_of(const BudgetTable& table);

}  // namespace ulpgate::reports::table
