#include "text/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <sstream>
#include <utility>

namespace ulpgate {
namespace {

// Edit distance that ignores case, counts a swap of neighbours as one, and lets `*` stand for anything.
std::size_t distance(std::string_view typed, std::string_view name) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(typed[i])) ==
           std::tolower(static_cast<unsigned char>(name[j]));
  };
  std::vector<std::vector<std::size_t>> cost(typed.size() + 1, std::vector<std::size_t>(name.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= typed.size(); ++i) {
    const bool star = typed[i - 1] == '*';
    cost[i][0] = cost[i - 1][0] + (star ? 0 : 1);
    for (std::size_t j = 1; j <= name.size(); ++j) {
      const std::size_t skipping = std::min(cost[i - 1][j], cost[i][j - 1]);
      cost[i][j] =
          star ? skipping : std::min(skipping + 1, cost[i - 1][j - 1] + (same(i - 1, j - 1) ? 0 : 1));
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1)) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

bool matches(const std::string& glob, const std::string& text) {
  // A budget file may hold thousands of globs, and each meets thousands of ids. Most pairs differ before the
  // first wildcard or after the last, which is quicker to see.
  const auto is_special = [](char each) {
    return each == '*' || each == '?' || each == '[' || each == ']' || each == '\\';
  };
  const auto front = std::ranges::mismatch(glob, text).in1;
  const auto back = std::mismatch(glob.rbegin(), glob.rend(), text.rbegin(), text.rend()).first;
  if (front != glob.end() && std::none_of(glob.begin(), front + 1, is_special)) return false;
  if (back != glob.rend() && std::none_of(glob.rbegin(), back + 1, is_special)) return false;
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const std::vector<std::string>& globs, const std::string& text) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return matches(glob, text); });
}

std::string nearest(std::string_view typed, const std::vector<std::string>& valid) {
  constexpr std::size_t longest_compared = 100;
  constexpr std::size_t shown = 4;
  typed = typed.substr(0, longest_compared);
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    // People often type one part of an id, such as "exp".
    const bool is_part = ("/" + valid[i] + "/").find(fmt::format("/{}/", typed)) != std::string::npos;
    ranked.emplace_back(is_part ? 0 : distance(typed, valid[i]), i);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(shown, ranked.size()); ++i) names.push_back(valid[ranked[i].second]);
  return fmt::format("nearest: {}", fmt::join(names, ", "));
}

void require_matches(std::string_view what, const std::vector<std::string>& globs,
                     const std::vector<std::string>& valid) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(valid, [&](const std::string& name) { return matches(glob, name); }))
      throw BadInput(fmt::format("no {} matches '{}'; {}", what, glob, nearest(glob, valid)));
  }
}

std::size_t choose(std::string_view what, std::string_view typed, const std::vector<std::string>& valid) {
  const auto found = std::ranges::find(valid, typed);
  if (found == valid.end())
    throw BadInput(fmt::format("unknown {} '{}'; {}", what, typed, nearest(typed, valid)));
  return static_cast<std::size_t>(found - valid.begin());
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string listed_with_and(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i)
    text += (i == 0 ? "" : i + 1 == words.size() ? " and " : ", ") + words[i];
  return text;
}

std::uint64_t whole_number(std::string_view taker, std::string_view typed) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
  if (error != std::errc{} || end != typed.data() + typed.size())
    throw BadInput(fmt::format("{} takes a whole number from 0 to 2^64 - 1, not '{}'", taker, typed));
  return number;
}

}  // namespace ulpgate
