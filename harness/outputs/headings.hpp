// The lines before a text file's first row: which could be damaged rows, and what a header says of the
// columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace ulpgate::harness {

// In all of these, `columns` is how many the function has: its arguments, and the result.
using LineFields = std::span<const std::string_view>;

LineFields without_empty_end(LineFields fields);

// "0,1" is how pandas heads columns that have no names. It may as well be the row for exp(0).
bool numbers_the_columns(LineFields fields);

// Such a line is never passed over as a title.
bool could_be_a_row(LineFields fields, char separator, std::size_t columns);

// For a header that names each part of its complex numbers: whether it has an imaginary part where a real
// one belongs, or begins with the result.
bool has_parts_out_of_order(LineFields names);

struct Header {
  std::size_t index_columns = 0;  // they come first, and label the rows
  std::size_t named_columns = 0;  // after those
  bool ends_in_separator = false;
  bool has_result_first = false;
};

// None for a line that could be a row, or that has too few fields for a header.
std::optional<Header> header_in(LineFields fields, char separator, std::size_t columns);

}  // namespace ulpgate::harness
