// Cuts a text file into lines, and a line into fields.
#pragma once

#include <csv.h>

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::harness {

class LineReader {
 public:
  static constexpr std::size_t longest = 1 << 16;

  explicit LineReader(std::istream& stream) : bytes_(*stream.rdbuf()) {}

  // A line ends in LF, CRLF or CR. False at the end. Throws BadInput.
  bool read(std::string& line);
  // Of the last line, from 1.
  std::uint64_t number() const { return number_; }
  // Whether that line has its end. One that does not may have been cut short.
  bool has_line_break() const { return has_line_break_; }

 private:
  std::streambuf& bytes_;
  std::uint64_t number_ = 0;
  bool has_line_break_ = false;
};

class FieldSplitter {
 public:
  FieldSplitter() { csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI); }
  FieldSplitter(const FieldSplitter&) = delete;
  FieldSplitter& operator=(const FieldSplitter&) = delete;
  ~FieldSplitter() { csv_free(&parser_); }

  // Without quotes and padding; a run of spaces is one separator. A line whose
  // quotes do not pair is one field. They last until the next call.
  const std::vector<std::string_view>& split(std::string_view line, char separator);

 private:
  csv_parser parser_{};
  std::string text_;
  std::vector<std::string_view> fields_;
};

}  // namespace ulpgate::harness
