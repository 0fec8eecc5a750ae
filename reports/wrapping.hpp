// Fits text to a terminal.
#pragma once

#include <string>
#include <string_view>

namespace ulpgate::reports {

constexpr std::size_t terminal_width = 120;

// Breaks each line that is too wide, at a space if it has one. The rest goes on lines that are indented
// further.
std::string wrap_lines(std::string_view text);

// If there are more than `most` lines, the last one that is kept says how many were dropped.
std::string at_most_lines(std::string_view text, std::size_t most);

}  // namespace ulpgate::reports
