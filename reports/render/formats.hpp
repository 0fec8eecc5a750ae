// The formats of `ulpgate render`. In each, text from a report stays text.
#pragma once

#include <string>

#include "reports/render/view.hpp"

namespace ulpgate::reports {

std::string html_text(const View& view);
std::string markdown_text(const View& view);
std::string junit_text(const View& view);
std::string csv_text(const View& view);

// For the content or a quoted attribute of HTML or XML, on one line.
std::string as_markup(const std::string& text);
// For a line or a table's cell in Markdown.
std::string escaped_markdown(const std::string& raw);
// One field of a CSV file, which no spreadsheet takes for a formula.
std::string text_field(const std::string& text);

}  // namespace ulpgate::reports
