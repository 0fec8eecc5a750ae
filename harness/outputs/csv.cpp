#include "harness/outputs/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "harness/outputs/digits.hpp"
#include "harness/outputs/excerpt.hpp"
#include "harness/outputs/fields.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// A comma comes late, since it may be a decimal one.
constexpr std::string_view separators = ";\t, ";
constexpr std::size_t most_headings = 100;

bool is_among(std::string_view field, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::equal(field, word, {}, [](unsigned char c) { return std::tolower(c); });
  });
}

// A number, one that is damaged, or what programs write for one that is missing.
bool stands_for_a_number(std::string_view field) {
  constexpr std::string_view typeset_minus = "\xe2\x88\x92";
  if (field.starts_with(typeset_minus)) field.remove_prefix(typeset_minus.size());
  const std::size_t first = field.find_first_not_of("+-.\"'([");
  return is_numeral(field) ||
         (first != std::string_view::npos && field[first] >= '0' && field[first] <= '9') ||
         is_among(field, {"na", "n/a", "null", "none", "-", "?", "#n/a", "#num!", "#div/0!", "#value!"});
}

// A spreadsheet's #NUM! is no comment.
bool is_comment(std::string_view line) {
  return line == "#" || line.starts_with("# ") || line.starts_with("## ");
}

// "0,1" may as well be exp(0), so it cannot be passed over.
bool numbers_the_columns(const std::vector<std::string_view>& fields) {
  for (std::size_t column = 0; column < fields.size(); ++column) {
    if (fields[column] != std::to_string(column)) return false;
  }
  return true;
}

class CsvRows final : public Rows {
 public:
  CsvRows(const Signature& signature, std::istream& stream, std::string name)
      : signature_(signature), columns_(signature.arity + 1), name_(std::move(name)), lines_(stream) {
    for (int column = 0; column <= signature.arity; ++column)
      digits_.emplace_back(type_of_column(signature, column));
  }

  bool read(OutputRow& row) override {
    if (separator_ == 0) {
      find_first_row();
      check_headings();
    } else if (!read_line()) {
      return false;
    }
    row = row_in({lines_.number(), line_});
    return true;
  }

  std::string place_text(std::uint64_t place) const override { return fmt::format("line {}", place); }

  std::vector<std::string> notes() const override {
    std::vector<std::string> all;
    all.reserve(headings_.size() + 1);
    for (const Heading& heading : headings_)
      all.push_back(fmt::format("line {} is a title or header: {}", heading.number, excerpt(heading.text)));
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
      const bool doubted = doubts_arguments || column + 1 == columns_;
      for (const auto& why : {doubted ? digits.too_few(large) : std::nullopt, digits.of_another_type()}) {
        if (why) all.push_back(fmt::format("{} {}", column_text(column), *why));
      }
    }
    return all;
  }

 private:
  struct Line {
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

  std::string column_text(std::size_t column) const {
    return fmt::format("column {} ({})", column + 1,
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

  void find_first_row() {
    while (headings_.size() <= most_headings && read_line()) {
      for (const char separator : separators) {
        const std::vector<std::string_view>& fields = splitter_.split(line_, separator);
        if (fields.size() != columns_ || !std::ranges::all_of(fields, is_numeral)) continue;
        separator_ = separator;
        if (headings_.empty() && numbers_the_columns(fields)) numbered_header_ = lines_.number();
        return;
      }
      headings_.push_back({lines_.number(), line_});
    }
    if (headings_.empty()) throw BadInput(fmt::format("{}: it has no rows", name_));
    for (const Heading& heading : headings_) {
      const auto separator = std::ranges::find_first_of(separators, heading.text);
      separator_ = separator == separators.end() ? ',' : *separator;
      if (looks_like_a_row(heading)) row_in({heading.number, heading.text});
    }
    refuse(headings_.back().number, fmt::format("no row of {} numbers has come, and this is {}", columns_,
                                                excerpt(headings_.back().text)));
  }

  bool looks_like_a_row(const Heading& heading) {
    const std::vector<std::string_view>& fields = splitter_.split(heading.text, separator_);
    return !fields.empty() &&
           (stands_for_a_number(fields.front()) ||
            (fields.size() == columns_ && std::ranges::any_of(fields, stands_for_a_number)));
  }

  // A damaged first row must not pass for a title.
  void check_headings() {
    bool after_header = false;
    for (const Heading& heading : headings_) {
      if (after_header || looks_like_a_row(heading))
        row_in({heading.number, heading.text}, "; if this is a title, begin it with '# '");
      const std::vector<std::string_view>& names = splitter_.split(heading.text, separator_);
      if (names.size() != columns_) continue;
      after_header =
          std::ranges::none_of(names, [](std::string_view name) { return name.find(' ') != name.npos; });
      if (is_among(names.front(), {"result", "output", "out", "got"}) ||
          (columns_ == 2 && is_among(names.back(), {"x", "input", "in", "arg", "argument"}))) {
        refuse(heading.number,
               "the header has the result before an argument, and it must be the last column");
      }
    }
  }

  OutputRow row_in(const Line& line, std::string_view advice = "") {
    const std::vector<std::string_view>& fields = splitter_.split(line.text, separator_);
    if (fields.size() != columns_) {
      if (fields.size() + 1 == columns_ && separator_ != ' ' && line.text.ends_with(separator_))
        refuse(line.number, fmt::format("{}: it is empty{}", column_text(columns_ - 1), advice));
      if (fields.size() > columns_ && advice.empty())
        advice = "; leave out any index or other column, and use semicolons with decimal commas";
      refuse(line.number, fmt::format("{} has {} column{}, and {} are needed: {} and then the result{}",
                                      excerpt(line.text), fields.size(), fields.size() == 1 ? "" : "s",
                                      columns_, columns_ == 2 ? "the argument" : "the arguments", advice));
    }
    OutputRow row{.place = line.number};
    for (std::size_t column = 0; column < columns_; ++column) {
      try {
        const Numeral numeral =
            read_numeral(type_of_column(signature_, static_cast<int>(column)), fields[column]);
        check_mark(numeral.mark, line.number);
        digits_[column].add(numeral, line.number);
        (column + 1 == columns_ ? row.got : row.point[column]) = numeral.bits;
      } catch (const BadInput& error) {
        refuse(line.number, fmt::format("{}: {}{}", column_text(column),
                                        fields[column].empty() ? "it is empty" : error.what(), advice));
      }
    }
    return row;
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
  std::size_t columns_;
  std::string name_;
  LineReader lines_;
  FieldSplitter splitter_;
  std::string line_;
  char separator_ = 0;
  char mark_ = 0;
  std::uint64_t mark_line_ = 0;
  std::vector<Heading> headings_;
  std::uint64_t numbered_header_ = 0;
  std::uint64_t passed_over_ = 0;
  std::uint64_t first_passed_over_ = 0;
  std::vector<Digits> digits_;
};

}  // namespace

std::unique_ptr<Rows> csv_rows(const Signature& signature, std::istream& stream, const std::string& name) {
  return std::make_unique<CsvRows>(signature, stream, name);
}

}  // namespace ulpgate::harness
