// Matching what users type against the names that exist.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

// Bad usage or a bad file. The message is for the user.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `*` matches any run of characters, `/` included.
bool matches(const std::string& glob, const std::string& text);
bool matches_any(const std::vector<std::string>& globs, const std::string& text);

// "nearest: a, b, c", by edit distance. `typed` may be a glob.
std::string nearest(std::string_view typed, const std::vector<std::string>& valid);

// Throws for the first of `globs` that matches none of `valid`, saying that no `what` does.
void require_matches(std::string_view what, const std::vector<std::string>& globs,
                     const std::vector<std::string>& valid);

// The place of `typed` in `valid`; otherwise throws, saying that it is an unknown `what`.
std::size_t choose(std::string_view what, std::string_view typed, const std::vector<std::string>& valid);

// "a,,b" has three parts, and "" has one.
std::vector<std::string> split(const std::string& text, char separator);

// "a, b and c".
std::string listed_with_and(const std::vector<std::string>& words);

// Decimal digits and nothing else; otherwise throws, saying what `taker` takes.
std::uint64_t whole_number(std::string_view taker, std::string_view typed);

template <class Names>
std::vector<std::string> as_strings(const Names& names) {
  return {names.begin(), names.end()};
}

}  // namespace ulpgate
