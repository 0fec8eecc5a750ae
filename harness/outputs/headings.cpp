#include "harness/outputs/headings.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "harness/outputs/numeral.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// The globs are in lower case, and the field may be in any.
bool is_like(std::string_view field, const std::vector<std::string>& globs) {
  constexpr std::size_t longest_compared = 100;
  std::string text(field.substr(0, longest_compared));
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return matches_any(globs, text);
}

// A number, one that is damaged, or what programs write for one that is missing.
bool stands_for_a_number(std::string_view field) {
  constexpr std::string_view typeset_minus = "\xe2\x88\x92";
  if (field.starts_with(typeset_minus)) field.remove_prefix(typeset_minus.size());
  const std::string_view bare = field.substr(std::min(field.find_first_not_of("+-.\"'(["), field.size()));
  return is_numeral(field) ||
         is_like(bare, {"[0-9]*", "inf", "nan", "inf[!a-z_]*", "nan[!a-z_]*", "infinity[!a-z_]*", "infinf",
                        "infnan", "naninf", "nannan", "\xe2\x88\x9e"}) ||
         is_like(field, {"na", "<na>", "n/a", "null", "none", "-", "[?]", "#n/a", "#num!", "#div/0!",
                         "#value!", "#ref!", "#name[?]"});
}

// Fortran writes stars for a number that does not fit its field, and a spreadsheet hashes.
bool is_overflow_mark(std::string_view field) {
  return !field.empty() && field.find_first_not_of("*#") == field.npos;
}

// As do "x=1.5", "tensor(2.)" and "O.5".
bool holds_a_decimal(std::string_view field) { return is_like(field, {"*[0-9].*", "*.[0-9]*", "*=*[0-9]"}); }

// A title or a header whose line break was lost has the first row at its end.
bool ends_in_a_row(LineFields fields, char separator) {
  if (fields.size() < 2 || !is_numeral(fields.back())) return false;
  // Between spaces, one number alone is as likely to be a word of the title.
  const std::string_view before = fields[fields.size() - 2];
  return separator != ' ' || is_numeral(before) || is_like(before, {"*[0-9].*[0-9]"});
}

// pandas and R leave the name of their index empty, and pandas calls it the others once it is a column.
bool names_an_index(std::string_view name) { return is_like(name, {"", "unnamed: [0-9]*", "index"}); }

}  // namespace

LineFields without_empty_end(LineFields fields) {
  while (!fields.empty() && fields.back().empty()) fields = fields.first(fields.size() - 1);
  return fields;
}

bool numbers_the_columns(LineFields fields) {
  for (std::size_t column = 0; column < fields.size(); ++column) {
    if (fields[column] != std::to_string(column)) return false;
  }
  return true;
}

bool could_be_a_row(LineFields fields, char separator, std::size_t columns) {
  fields = without_empty_end(fields);
  if (fields.empty()) return false;
  if (stands_for_a_number(fields.front()) || ends_in_a_row(fields, separator) ||
      std::ranges::all_of(fields, is_overflow_mark))
    return true;
  return fields.size() == columns &&
         (std::ranges::any_of(fields, stands_for_a_number) || std::ranges::all_of(fields, holds_a_decimal));
}

bool has_parts_out_of_order(LineFields names) {
  for (std::size_t column = 0; column < names.size(); column += 2) {
    if (is_like(names[column], {"im", "im[!a-z]*", "*[!a-z]im", "imag*", "*imag", "*imaginary"})) return true;
  }
  return is_like(names.front(), {"result*", "output*", "out[!a-z]*", "got[!a-z]*", "*[!a-z]result*"});
}

std::optional<Header> header_in(LineFields fields, char separator, std::size_t columns) {
  const LineFields all = without_empty_end(fields);
  const LineFields names(std::ranges::find_if_not(all, names_an_index), all.end());
  const std::size_t index_columns = all.size() - names.size();
  const bool is_numbered =
      index_columns != 0 && (names.size() == columns || all.size() == columns) && numbers_the_columns(names);
  if (names.empty() || all.size() < columns || (!is_numbered && could_be_a_row(all, separator, columns)))
    return std::nullopt;
  const bool has_result_first =
      is_like(names.front(), {"result", "output", "out", "got"}) ||
      (columns == 2 && is_like(names.back(), {"x", "input", "in", "arg", "argument"}));
  return Header{index_columns, names.size(), all.size() != fields.size(), has_result_first};
}

}  // namespace ulpgate::harness
