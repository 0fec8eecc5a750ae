#include "reports/wrapping.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ulpgate::reports {
namespace {

// Removes the first line from the text, and returns it without its line break.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Widths are counted in bytes, which is never too few. A character of several bytes is not cut.
std::size_t place_to_break(std::string_view line, std::size_t room) {
  const std::size_t space = line.rfind(' ', room);
  if (space != std::string_view::npos && space > line.find_first_not_of(' ')) return space;
  std::size_t place = room;
  while (place + 3 > room && (static_cast<unsigned char>(line[place]) & 0xc0) == 0x80) --place;
  return place;
}

}  // namespace

std::string wrap_lines(std::string_view text) {
  constexpr std::string_view continuation = "      ";
  std::string lines;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    std::string_view indent;
    while (indent.size() + line.size() > terminal_width) {
      const std::size_t place = place_to_break(line, terminal_width - indent.size());
      lines += fmt::format("{}{}\n", indent, line.substr(0, place));
      line.remove_prefix(std::min(line.find_first_not_of(' ', place), line.size()));
      indent = continuation;
    }
    lines += fmt::format("{}{}\n", indent, line);
  }
  return lines;
}

std::string at_most_lines(std::string_view text, std::size_t most) {
  const std::size_t count = std::ranges::count(text, '\n');
  if (count <= most) return std::string(text);
  std::string lines;
  for (std::size_t i = 1; i < most; ++i) lines += fmt::format("{}\n", take_line(text));
  return lines + fmt::format("  and {} more lines\n", count - most + 1);
}

}  // namespace ulpgate::reports
