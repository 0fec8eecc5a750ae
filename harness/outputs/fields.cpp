#include "harness/outputs/fields.hpp"

#include <fmt/format.h>

#include "harness/outputs/binary_formats.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {

bool LineReader::read(std::string& line) {
  constexpr int end = std::char_traits<char>::eof();
  line.clear();
  if (bytes_.sgetc() == end) return false;
  ++number_;
  int byte = bytes_.sbumpc();
  for (; byte != end && byte != '\n' && byte != '\r' && byte != 0; byte = bytes_.sbumpc()) {
    if (line.size() == longest) throw BadInput(fmt::format("it is longer than {} bytes", longest));
    line += static_cast<char>(byte);
  }
  if (number_ == 1) refuse_binary_format(line);
  if (byte == 0) throw BadInput("it has a zero byte, as UTF-16 and binary files do; save it as CSV in UTF-8");
  has_line_break_ = byte != end;
  if (byte == '\r' && bytes_.sgetc() == '\n') bytes_.sbumpc();
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  return true;
}

const std::vector<std::string_view>& FieldSplitter::split(std::string_view line, char separator) {
  const auto keep = [](void* data, std::size_t size, void* splitter) {
    auto& self = *static_cast<FieldSplitter*>(splitter);
    if (size == 0 && csv_get_delim(&self.parser_) == ' ') return;
    self.text_ += std::string_view(static_cast<const char*>(data), size);
    self.fields_.push_back(std::string_view(self.text_).substr(self.text_.size() - size));
  };
  fields_.clear();
  text_.clear();
  text_.reserve(line.size());  // so that no field moves
  csv_set_delim(&parser_, separator);
  if (csv_parse(&parser_, line.data(), line.size(), keep, nullptr, this) != line.size() ||
      csv_fini(&parser_, keep, nullptr, this) != 0) {
    csv_free(&parser_);
    csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    fields_ = {line};
  }
  return fields_;
}

}  // namespace ulpgate::harness
