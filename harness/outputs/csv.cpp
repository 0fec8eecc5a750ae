#include "harness/outputs/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "harness/outputs/digits.hpp"
#include "harness/outputs/excerpt.hpp"
#include "harness/outputs/fields.hpp"
#include "harness/outputs/headings.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// A comma comes late, since it may be a decimal one.
constexpr std::string_view separators = ";\t, ";
constexpr std::size_t most_headings = 100;
constexpr std::string_view title_advice = "; if this is a title, begin it with '# '";

// A spreadsheet's #NUM! is no comment.
bool is_comment(std::string_view line) {
  return line == "#" || line.starts_with("# ") || line.starts_with("## ");
}

// As pandas writes an index or an integer, and never a float.
bool is_only_digits(std::string_view field) {
  return !field.empty() && std::ranges::all_of(field, [](char c) { return c >= '0' && c <= '9'; });
}

class CsvRows final : public Rows {
 public:
  CsvRows(const Signature& signature, std::istream& stream, std::string name,
          const ConversionResult& conversion, PartCounts parts)
      : signature_(signature),
        conversion_(conversion),
        parts_(parts),
        columns_(signature.arity + parts.of_result),
        name_(std::move(name)),
        lines_(stream) {
    for (int column = 0; column < signature.arity + parts.of_result; ++column)
      digits_.emplace_back(type_of_column(signature, column));
  }

  bool read(OutputRow& row) override {
    if (separator_ == 0) {
      find_first_row();
      check_header_width();
      check_headings();
    } else if (!read_line()) {
      check_whole_file();
      return false;
    }
    row = row_in({lines_.number(), line_});
    return true;
  }

  void refuse_as_ambiguous(const OutputRow& row) const override {
    refuse(row.place,
           "it may be a row, or the header that pandas gives to unnamed columns; put a header of names above "
           "it if it is a row, and in its place if it is not");
  }

  std::string place_text(std::uint64_t place) const override { return fmt::format("line {}", place); }

  std::vector<std::string> notes() const override {
    std::vector<std::string> all;
    all.reserve(headings_.size() + 3);
    for (const Heading& heading : headings_)
      all.push_back(fmt::format("line {} is a title or header: {}", heading.number, excerpt(heading.text)));
    if (index_columns() != 0) all.emplace_back("the index before the arguments is passed over");
    if (empty_fields_ != 0)
      all.push_back(
          fmt::format("empty fields, read as NaN: {}, first on line {}", empty_fields_, first_empty_field_));
    if (passed_over_ != 0) {
      all.push_back(fmt::format("comments, and rows of only separators: {}, first on line {}", passed_over_,
                                first_passed_over_));
    }
    return all;
  }

  std::vector<std::string> warnings(double max_ulp) const override {
    // Short arguments are often the very ones that were typed. If they were cut, the results show it.
    const bool large = max_ulp >= 4;
    const bool doubts_arguments = large || digits_.back().too_few(large);
    std::vector<std::string> all;
    if (numbered_header_ != 0) {
      all.push_back(
          fmt::format("line {} is judged as a row, but pandas heads unnamed columns so; if it did, save with "
                      "header=False",
                      numbered_header_));
    }
    for (std::size_t column = 0; column < columns_; ++column) {
      const Digits& digits = digits_[column];
      const bool doubted = doubts_arguments || is_result(column);
      for (const auto& why : {doubted ? digits.too_few(large) : std::nullopt, digits.of_another_type()}) {
        if (why) all.push_back(fmt::format("{} {}", column_text(column), *why));
      }
    }
    return all;
  }

 private:
  struct NumberedLine {
    std::uint64_t number;
    std::string_view text;
  };
  struct Heading {
    std::uint64_t number;
    std::string text;
  };

  [[noreturn]] void refuse(std::uint64_t line, const std::string& why) const {
    throw BadInput(fmt::format("{}: line {}: {}", name_, line, why));
  }

  bool is_complex() const { return parts_.of_argument == 2; }
  bool is_result(std::size_t column) const { return column + parts_.of_result >= columns_; }

  // A complex number that is written as one field becomes two. They last until the next call.
  LineFields fields_in(std::string_view line, char separator) {
    const LineFields fields = splitter_.split(line, separator);
    if (!is_complex()) return fields;
    split_fields_.clear();
    for (const std::string_view field : fields) {
      if (const auto parts = complex_numeral_parts(field)) {
        split_fields_.insert(split_fields_.end(), parts->begin(), parts->end());
      } else {
        split_fields_.push_back(field);
      }
    }
    return split_fields_;
  }

  // A header may name each complex number once, and not each part.
  std::optional<Header> header_among(LineFields names, char separator) const {
    const std::size_t numbers = signature_.arity / parts_.of_argument + 1;
    std::optional<Header> header = header_in(names, separator, numbers);
    if (!header || header->named_columns != numbers) return header_in(names, separator, columns_);
    header->named_columns = columns_;
    return header;
  }

  std::string column_text(std::size_t column) const {
    if (is_complex()) {
      return fmt::format("the {} part of {}", column % 2 == 0 ? "real" : "imaginary",
                         is_result(column) ? "the result" : fmt::format("argument {}", column / 2 + 1));
    }
    return fmt::format("column {} ({})", index_columns() + column + 1,
                       column + 1 == columns_ ? "the result" : argument_names.at(column));
  }

  // The next that is neither blank nor a comment.
  bool read_line() {
    try {
      while (lines_.read(line_)) {
        if (line_.find_first_not_of(" \t,;\"") != std::string::npos && !is_comment(line_)) return true;
        if (line_.find_first_not_of(' ') != std::string::npos && passed_over_++ == 0)
          first_passed_over_ = lines_.number();
      }
    } catch (const BadInput& error) {
      refuse(lines_.number(), error.what());
    }
    return false;
  }

  void add_heading() {
    headings_.push_back({lines_.number(), line_});
    for (const char separator : separators) {
      const std::optional<Header> header = header_among(fields_in(line_, separator), separator);
      if (header) last_headers_[separator] = {header, lines_.number()};
    }
  }

  void find_header(char separator) { std::tie(header_, header_line_) = last_headers_[separator]; }

  bool has_header() const { return header_ && header_->named_columns == columns_; }
  std::size_t index_columns() const { return has_header() ? header_->index_columns : 0; }

  // The fields after the index, less any empty ones that follow the result.
  LineFields values_among(LineFields fields) const {
    fields = fields.subspan(std::min(index_columns(), fields.size()));
    return fields.first(std::max(without_empty_end(fields).size(), std::min(columns_, fields.size())));
  }

  void find_first_row() {
    const auto is_value = [&](std::string_view field) {
      return is_numeral(field) || (field.empty() && has_header());
    };
    while (headings_.size() <= most_headings && read_line()) {
      for (const char separator : separators) {
        find_header(separator);
        const LineFields values = values_among(fields_in(line_, separator));
        if (values.size() != columns_ || !std::ranges::all_of(values, is_value)) continue;
        separator_ = separator;
        if (!has_header() && numbers_the_columns(values)) numbered_header_ = lines_.number();
        return;
      }
      add_heading();
    }
    if (headings_.empty()) throw BadInput(fmt::format("{}: it has no rows", name_));
    for (const Heading& heading : headings_) {
      const auto separator = std::ranges::find_first_of(separators, heading.text);
      separator_ = separator == separators.end() ? ',' : *separator;
      find_header(separator_);
      if (looks_like_a_row(heading)) row_in({heading.number, heading.text});
    }
    refuse(headings_.back().number, fmt::format("no row of {} numbers has come, and this is {}", columns_,
                                                excerpt(headings_.back().text)));
  }

  bool looks_like_a_row(const Heading& heading) {
    return heading.number != header_line_ &&
           could_be_a_row(fields_in(heading.text, separator_), separator_, columns_);
  }

  // Where a header is as wide as the first row, its numbers must not be taken for those of other columns.
  void check_header_width() {
    if (!header_ || has_header()) return;
    if (fields_in(line_, separator_).size() < header_->index_columns + header_->named_columns) return;
    refuse(header_line_,
           fmt::format("the header names {} column{}{}, and {}{}", header_->named_columns,
                       header_->named_columns == 1 ? "" : "s",
                       header_->index_columns == 0 ? "" : " after an index", columns_needed(), title_advice));
  }

  // A damaged first row must not pass for a title.
  void check_headings() {
    bool after_header = false;
    for (const Heading& heading : headings_) {
      if (after_header || looks_like_a_row(heading)) {
        row_in({heading.number, heading.text}, title_advice);
        refuse(heading.number, fmt::format("it comes before the header, and could be a row{}", title_advice));
      }
      const LineFields names = fields_in(heading.text, separator_);
      const std::optional<Header> header = header_among(names, separator_);
      if (!header || header->named_columns != columns_) continue;
      after_header = std::ranges::none_of(names.subspan(header->index_columns),
                                          [](std::string_view name) { return name.find(' ') != name.npos; });
      if (is_complex() && has_parts_out_of_order(names.subspan(header->index_columns))) {
        refuse(heading.number,
               "the header's columns are out of order; each real part must come just before its imaginary "
               "part, and the result last");
      }
      if (header->has_result_first) {
        refuse(heading.number,
               "the header has the result before an argument, and it must be the last column");
      }
    }
  }

  // Only all the rows together can rule out that pandas wrote them, and meant something else.
  void check_whole_file() const {
    if (may_lack_results_) {
      refuse(first_row_,
             "every row begins with a whole number and ends in a separator, so these may be an index, the "
             "arguments, and results that are NaN; remove the index, or else the last separators");
    }
    if (numbered_header_ != 0 && !has_whole_number_ && last_row_ != first_row_)
      refuse_as_ambiguous({.place = numbered_header_});
  }

  void note_form(LineFields values, const NumberedLine& line) {
    if (first_row_ == 0) {
      first_row_ = line.number;
      may_lack_results_ = index_columns() == 0 && !(has_header() && header_->ends_in_separator);
    } else if (numbered_header_ != 0) {
      has_whole_number_ = has_whole_number_ || std::ranges::any_of(values, is_only_digits);
    }
    last_row_ = line.number;
    may_lack_results_ = may_lack_results_ && is_only_digits(values.front()) && !values.back().empty() &&
                        !line.text.starts_with(' ') &&
                        (line.text.ends_with(separator_) || line.text.ends_with("\"\""));
  }

  std::string columns_needed() const {
    return fmt::format("{} are needed: {} and then the result{}", columns_,
                       signature_.arity == parts_.of_argument ? "the argument" : "the arguments",
                       is_complex() ? ", where a complex number counts as two" : "");
  }

  OutputRow row_in(const NumberedLine& line, std::string_view advice = "") {
    const LineFields values = values_among(fields_in(line.text, separator_));
    if (values.size() != columns_) {
      if (values.size() > columns_ && advice.empty())
        advice = "; leave out any index or other column, and use semicolons with decimal commas";
      refuse(line.number,
             fmt::format("{} has {} column{}{}, and {}{}", excerpt(line.text), values.size(),
                         values.size() == 1 ? "" : "s", index_columns() == 0 ? "" : " after its index",
                         columns_needed(), advice));
    }
    OutputRow row{.place = line.number, .may_be_header = line.number == numbered_header_};
    for (std::size_t column = 0; column < columns_; ++column) {
      try {
        value_of_column(row, signature_, static_cast<int>(column)) =
            value_in(values[column], column, line.number);
      } catch (const BadInput& error) {
        refuse(line.number, fmt::format("{}: {}{}", column_text(column), error.what(), advice));
      }
    }
    note_form(values, line);
    return row;
  }

  Bits value_in(std::string_view field, std::size_t column, std::uint64_t line) {
    const Type type = type_of_column(signature_, static_cast<int>(column));
    if (field.empty()) {
      // pandas writes NaN so. Without its header, or at a sudden end of the file, a number may have been
      // lost.
      if (!has_header()) throw BadInput("it is empty; for NaN, write nan or give the file a header");
      if (is_integer(type) || !lines_.has_line_break()) throw BadInput("it is empty");
      if (empty_fields_++ == 0) first_empty_field_ = line;
      field = "nan";
    }
    const Numeral numeral =
        is_result(column) ? read_result_numeral(type, conversion_, field) : read_numeral(type, field);
    check_mark(numeral.mark, line);
    digits_[column].add(numeral, line);
    return numeral.bits;
  }

  // With both in one file, one of them groups thousands.
  void check_mark(char mark, std::uint64_t line) {
    if (mark == 0 || mark == mark_) return;
    if (mark_ != 0) {
      throw BadInput(fmt::format(
          "it has '{}' in a number, and line {} has '{}'; use one decimal mark, and do not group thousands",
          mark, mark_line_, mark_));
    }
    mark_ = mark;
    mark_line_ = line;
  }

  Signature signature_;
  ConversionResult conversion_;
  PartCounts parts_;
  std::size_t columns_;
  std::string name_;
  LineReader lines_;
  FieldSplitter splitter_;
  std::vector<std::string_view> split_fields_;
  std::string line_;
  char separator_ = 0;
  char mark_ = 0;
  std::uint64_t mark_line_ = 0;
  std::vector<Heading> headings_;
  // Until the first row shows the separator, each has its own last heading in the form of a header.
  std::map<char, std::pair<std::optional<Header>, std::uint64_t>> last_headers_;
  std::optional<Header> header_;
  std::uint64_t header_line_ = 0;
  std::uint64_t numbered_header_ = 0;  // the line of a first row that is 0,1
  bool has_whole_number_ = false;      // in a row after that
  bool may_lack_results_ = false;
  std::uint64_t first_row_ = 0;
  std::uint64_t last_row_ = 0;
  std::uint64_t empty_fields_ = 0;
  std::uint64_t first_empty_field_ = 0;
  std::uint64_t passed_over_ = 0;
  std::uint64_t first_passed_over_ = 0;
  std::vector<Digits> digits_;
};

}  // namespace

std::unique_ptr<Rows> csv_rows(const Signature& signature, std::istream& stream, const std::string& name,
                               const ConversionResult& conversion, PartCounts parts) {
  return std::make_unique<CsvRows>(signature, stream, name, conversion, parts);
}

}  // namespace ulpgate::harness
