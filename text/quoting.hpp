// Keeps users' text from acting as anything but text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace ulpgate {

// Without the control characters that would break a line or steer a terminal.
inline std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  // Unicode's overrides and isolates, U+202A to U+202E and U+2066 to U+2069, would reorder the rest of the
  // line.
  for (std::size_t i = 0; (i = text.find('\xe2', i)) != std::string::npos; ++i) {
    const std::string_view letter = std::string_view(text).substr(i, 3);
    if ((letter >= "\xe2\x80\xaa" && letter <= "\xe2\x80\xae") ||
        (letter >= "\xe2\x81\xa6" && letter <= "\xe2\x81\xa9"))  // NOLINT(misc-misleading-bidirectional)
      text.replace(i, 3, " ");
  }
  return text;
}

// One word of a POSIX shell command.
inline std::string shell_word(const std::string& text) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
  if (!text.empty() && text.find_first_not_of(harmless) == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace ulpgate
