#include "harness/outputs/npy_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <numeric>
#include <set>

#include "harness/outputs/binary_formats.hpp"
#include "harness/outputs/excerpt.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// The header is a Python dict of a string, a truth value and a tuple of integers.
class DictParser {
 public:
  explicit DictParser(std::string_view text) : rest_(text) {}

  NpyHeader header() {
    NpyHeader header;
    std::set<std::string_view> missing{"descr", "fortran_order", "shape"};
    list("{", "}", [&] {
      const std::string_view key = string();
      expect(missing.erase(key) == 1 && take(":"));
      if (key == "descr") {
        if (take("[")) throw BadInput("it holds records; save each column as an array of its own");
        header.dtype = string();
      } else if (key == "shape") {
        list("(", ")", [&] { header.shape.push_back(extent()); });
      } else {
        header.fortran_order = take("True");
        expect(header.fortran_order || take("False"));
      }
    });
    expect(missing.empty() && take("") && rest_.empty());
    return header;
  }

 private:
  void expect(bool holds) const {
    if (!holds)
      throw BadInput("its header is damaged, before " + (rest_.empty() ? "its end" : excerpt(rest_)));
  }

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void list(std::string_view open, std::string_view close, const std::function<void()>& item) {
    expect(take(open));
    while (!take(close)) {
      item();
      if (take(close)) return;
      expect(take(","));
    }
  }

  std::string_view string() {
    const bool single = take("'");
    expect(single || take("\""));
    const std::string_view text = rest_.substr(0, rest_.find(single ? '\'' : '"'));
    expect(text.size() < rest_.size());
    rest_.remove_prefix(text.size() + 1);
    return text;
  }

  std::uint64_t extent() {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    expect(error == std::errc{});
    rest_.remove_prefix(end - rest_.data());
    take("L");  // from Python 2
    return value;
  }

  std::string_view rest_;
};

std::string take_bytes(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), std::ssize(bytes)))
    throw BadInput("it is truncated: its header does not end");
  return bytes;
}

}  // namespace

std::uint64_t NpyHeader::elements() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies{});
}

std::string NpyHeader::shape_text() const {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NpyHeader read_npy_header(std::istream& stream) {
  std::string magic(npy_magic.size(), '\0');
  stream.read(magic.data(), std::ssize(magic));
  if (stream.gcount() == 0) throw BadInput("it is empty");
  if (magic != npy_magic) {
    refuse_binary_format(magic);
    throw BadInput("it is not a .npy file");
  }

  const std::string version = take_bytes(stream, 2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    throw BadInput(fmt::format("it has version {}.{} of the .npy format, and 1.0 to 3.0 are read",
                               static_cast<unsigned char>(version[0]),
                               static_cast<unsigned char>(version[1])));
  }
  std::size_t length = 0;
  for (int shift = 0; const unsigned char byte : take_bytes(stream, version[0] == 1 ? 2 : 4)) {
    length |= std::size_t{byte} << shift;
    shift += 8;
  }
  if (length > NpyHeader::longest)
    throw BadInput(fmt::format("its header is longer than {} bytes", NpyHeader::longest));

  NpyHeader header = DictParser(take_bytes(stream, length)).header();
  std::uint64_t room = NpyHeader::most_elements;
  for (const std::uint64_t extent : header.shape) {
    if (extent == 0) throw BadInput("its array is empty");
    if (extent > room) throw BadInput("its shape has more than 2^48 elements");
    room /= extent;
  }
  return header;
}

std::string npy_header_bytes(const NpyHeader& header) {
  constexpr std::size_t before_dict = 10;
  constexpr std::size_t alignment = 64;
  std::string dict = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", header.dtype,
                                 header.fortran_order ? "True" : "False", header.shape_text());
  dict += std::string(alignment - 1 - (before_dict + dict.size()) % alignment, ' ') + '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(dict.size() & 0xff) +
         static_cast<char>(dict.size() >> 8) + dict;
}

}  // namespace ulpgate::harness
