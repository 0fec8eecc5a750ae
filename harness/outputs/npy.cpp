#include "harness/outputs/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "harness/outputs/excerpt.hpp"
#include "harness/outputs/npy_header.hpp"
#include "harness/outputs/npz.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// What an array holds. A complex number has two parts, each of `type`.
struct ElementType {
  Type type;
  int parts = 1;

  bool operator==(const ElementType&) const = default;

  std::string name() const {
    return parts == 1 ? std::string(name_of(type)) : fmt::format("c{}", 2 * width_of(type));
  }
  std::size_t size() const { return size_of(type) * parts; }
  // NumPy's letters for the kinds that may hold it; the first is written. ml_dtypes' are saved as V, but its
  // e5m2 as f.
  std::string_view kinds() const {
    if (parts == 2) return "c";
    if (is_integer(type)) return "i";
    if (is_narrow(type)) return "uiVf";
    return is_real(type) && type != Type::bf16 ? "f" : "uiV";
  }
  std::string dtype() const {
    return fmt::format("{}{}{}", size() == 1 ? '|' : '<', kinds().front(), size());
  }
  bool is_held_by(std::string_view given) const {
    return given.size() >= 3 && std::string_view("<>|=").find(given[0]) != given.npos &&
           kinds().find(given[1]) != given.npos && given.substr(2) == std::to_string(size());
  }
};

std::string dtype_text(std::string_view dtype) {
  constexpr std::string_view kinds = "fiuc";
  constexpr std::array names{"float", "int", "uint", "complex"};
  for (const int size : {1, 2, 4, 8, 16}) {
    if (dtype.size() >= 3 && kinds.find(dtype[1]) != kinds.npos && dtype.substr(2) == std::to_string(size))
      return fmt::format("{}{}", names.at(kinds.find(dtype[1])), 8 * size);
  }
  return excerpt(dtype);
}

std::string npy_file(ElementType element, std::span<const Bits> values, std::vector<std::uint64_t> shape) {
  if (shape.empty()) shape = {values.size() / element.parts};
  std::string bytes = npy_header_bytes({element.dtype(), false, shape});
  for (const Bits value : values) {
    for (int shift = 0; shift < width_of(element.type); shift += 8)
      bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

class NpyColumn {
 public:
  // The values of a narrow type may be saved as its bytes, or as the floats that equal them. Integer results
  // may be saved as integers. `conversion` is empty but for the results' column.
  NpyColumn(const NpyFile& file, ElementType element, const ConversionResult& conversion)
      : file_(file), wanted_(element.type), stored_(element.type) {
    try {
      header_ = read_npy_header(file.stream);
    } catch (const BadInput& error) {
      refuse(error.what());
    }
    for (const Type integer : {Type::i32, Type::i64}) {
      if (!conversion.largest_integer || !ElementType{integer}.is_held_by(header_.dtype)) continue;
      element = {stored_ = integer};
      conversion_ = conversion;
    }
    const std::optional<Type> narrow = is_narrow(wanted_) ? wanted_ : conversion.narrow;
    if (narrow && !element.is_held_by(header_.dtype)) {
      element = {*narrow};
      for (const Type wider : {Type::f16, Type::f32, Type::f64}) {
        if (ElementType{wider}.is_held_by(header_.dtype)) element = {wider};
      }
      stored_ = element.type;
    }
    size_ = element.size();
    parts_ = element.parts;
    if (!element.is_held_by(header_.dtype)) {
      refuse(fmt::format("it holds {}, and {} needs {}{}", dtype_text(header_.dtype), element.name(),
                         element.kinds().size() > 1 ? "its raw bits as " : "", dtype_text(element.dtype())));
    }
    std::ranges::copy_if(header_.shape, std::back_inserter(extents_),
                         [](std::uint64_t each) { return each > 1; });
    start_ = file.stream.tellg();
    if (start_ < 0) {
      if (is_transposed()) refuse("an array in Fortran order cannot be read from a pipe");
      return;
    }
    const auto bytes = static_cast<std::uint64_t>(file.stream.seekg(0, std::ios::end).tellg() - start_);
    if (bytes < header_.elements() * size_) refuse_as_truncated();
    if (bytes > header_.elements() * size_) refuse_as_overlong();
    file.stream.seekg(start_);
  }

  const NpyHeader& header() const { return header_; }
  const std::string& name() const { return file_.name; }
  // Without the axes of one element, which change no order.
  const std::vector<std::uint64_t>& extents() const { return extents_; }

  // For a table of that many columns, whose rows then come one after another. Answers whether it has its
  // columns first, as numpy.stack makes it. A square one has its rows first.
  bool arrange_as_table(std::uint64_t columns) {
    const std::vector<std::uint64_t>& shape = header_.shape;
    if (shape.size() == 2 && shape[1] == columns) return false;
    if (shape.size() != 2 || shape[0] != columns) {
      refuse(
          fmt::format("its shape is {}, and one array must be (N, {}), with the result last in each row; or "
                      "give {} .npy files",
                      header_.shape_text(), columns, columns));
    }
    std::ranges::reverse(header_.shape);
    std::ranges::reverse(extents_);
    header_.fortran_order = !header_.fortran_order;
    if (start_ < 0 && is_transposed()) refuse("an array with its columns first cannot be read from a pipe");
    return true;
  }

  // Each part of each element. Each call goes on where the last ended.
  std::vector<Bits> read(std::uint64_t first, std::size_t count) {
    std::vector<Bits> values(count * parts_);
    if (is_transposed()) {
      gather(first, values);
      return values;
    }
    load(count);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = loaded(i);
    if (first + count == header_.elements() && file_.stream.peek() != EOF) refuse_as_overlong();
    return values;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const { throw BadInput(file_.name + ": " + why); }
  [[noreturn]] void refuse_as_truncated() const {
    refuse(
        fmt::format("it is truncated: it has fewer than the {} elements of its header", header_.elements()));
  }
  [[noreturn]] void refuse_as_overlong() const {
    refuse(fmt::format("it goes on after its {} elements; save one array to a file", header_.elements()));
  }

  bool is_transposed() const { return header_.fortran_order && extents_.size() > 1; }

  void load(std::size_t count) {
    bytes_.resize(count * size_);
    if (!file_.stream.read(bytes_.data(), std::ssize(bytes_))) refuse_as_truncated();
  }

  // The parts of complex numbers are counted one by one.
  Bits loaded(std::size_t part) const {
    const bool big_endian = header_.dtype[0] == '>';
    const std::size_t size = size_ / parts_;
    Bits value = 0;
    for (std::size_t i = 0; i < size; ++i)
      value = value << 8 | static_cast<unsigned char>(bytes_[part * size + (big_endian ? i : size - 1 - i)]);
    return stored_ == wanted_ && !is_narrow(stored_) ? value : as_wanted(value);
  }

  Bits as_wanted(Bits stored) const {
    if (is_integer(stored_))
      return read_result_numeral(wanted_, conversion_, std::to_string(integer_in(stored_, stored))).bits;
    if (stored > format_of(stored_).last_encoding()) {
      refuse(fmt::format("it holds the byte {:#x}, and {} has only {} bits; unpack the values, one to a byte",
                         stored, name_of(stored_), width_of(stored_)));
    }
    if (stored_ == wanted_) return stored;
    const double value = decode(stored_, stored);
    if (!is_value_of(format_of(wanted_), value)) {
      refuse(
          fmt::format("it holds {}, which is not a value of {}; a result that need not be takes --result {}",
                      value, name_of(wanted_), name_of(stored_)));
    }
    return round_to(format_of(wanted_), value);
  }

  std::uint64_t place_in_fortran_order(std::uint64_t index) const {
    std::uint64_t place = 0;
    for (auto extent = extents_.rbegin(); extent != extents_.rend(); ++extent) {
      place = place * *extent + index % *extent;
      index /= *extent;
    }
    return place;
  }

  // One pass forward through the file, with one read for elements that lie near each other.
  void gather(std::uint64_t first, std::vector<Bits>& values) {
    constexpr std::uint64_t window = 1024;
    std::vector<std::pair<std::uint64_t, std::size_t>> places(values.size() / parts_);
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = {place_in_fortran_order(first + i), i};
    std::ranges::sort(places);
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    for (const auto& [place, i] : places) {
      if (place >= end) {
        begin = place;
        end = std::min(begin + window, header_.elements());
        file_.stream.seekg(start_ + static_cast<std::streamoff>(begin * size_));
        load(end - begin);
      }
      for (std::size_t part = 0; part < parts_; ++part)
        values[i * parts_ + part] = loaded((place - begin) * parts_ + part);
    }
  }

  NpyFile file_;
  Type wanted_;
  Type stored_;
  ConversionResult conversion_;  // where it holds integer results
  std::size_t size_ = 0;         // of an element
  std::size_t parts_ = 1;
  NpyHeader header_;
  std::vector<std::uint64_t> extents_;
  std::streamoff start_ = 0;
  std::string bytes_;
};

class NpyRows final : public Rows {
 public:
  NpyRows(const Signature& signature, const std::vector<NpyFile>& files, const ConversionResult& conversion,
          PartCounts parts)
      : signature_(signature), values_(files.size()) {
    std::vector<ElementType> elements;
    for (int column = 0; column < signature.arity; column += parts.of_argument)
      elements.push_back({signature.arguments.at(column), parts.of_argument});
    elements.push_back({signature.result, parts.of_result});
    columns_.reserve(files.size());
    if (files.size() == 1) {
      open_table(files.front(), elements);
    } else {
      for (std::size_t i = 0; i < elements.size(); ++i) {
        columns_.emplace_back(files.at(i), elements[i],
                              i + 1 == elements.size() ? conversion : ConversionResult{});
        for (const NpyColumn& other : columns_) check_pairing(other, columns_.back());
      }
    }
    count_ = columns_.front().header().elements() / elements_per_row_;
  }

  bool read(OutputRow& row) override {
    constexpr std::uint64_t batch = 1 << 18;
    if (next_ == count_) return false;
    const std::uint64_t rows_in_batch = std::min(batch, count_ - next_ / batch * batch);
    int column = 0;
    for (std::size_t file = 0; file < columns_.size(); ++file) {
      if (next_ % batch == 0)
        values_[file] = columns_[file].read(next_ * elements_per_row_, rows_in_batch * elements_per_row_);
      const std::size_t width = values_[file].size() / rows_in_batch;
      for (std::size_t i = 0; i < width; ++i)
        value_of_column(row, signature_, column++) = values_[file][(next_ % batch) * width + i];
    }
    row.place = next_++;
    return true;
  }

  std::string place_text(std::uint64_t place) const override {
    if (elements_per_row_ > 1)
      return fmt::format(fmt::runtime(has_columns_first_ ? "column [:, {}]" : "row [{}]"), place);
    std::vector<std::uint64_t> index = columns_.back().header().shape;
    for (auto axis = index.rbegin(); axis != index.rend(); ++axis) {
      const std::uint64_t extent = std::exchange(*axis, place % *axis);
      place /= extent;
    }
    return fmt::format("element [{}]", fmt::join(index, ", "));
  }

 private:
  void open_table(const NpyFile& file, const std::vector<ElementType>& elements) {
    if (elements.back() != elements.front() || elements[elements.size() - 2] != elements.front()) {
      throw BadInput(
          fmt::format("{}: one array has one type, and this function's arguments and result do not; give {} "
                      ".npy files, or an .npz",
                      file.name, elements.size()));
    }
    elements_per_row_ = elements.size();
    has_columns_first_ =
        columns_.emplace_back(file, elements.front(), ConversionResult{}).arrange_as_table(elements_per_row_);
  }

  // A flat array pairs with any other of its length, as NumPy's ravel would make it.
  static void check_pairing(const NpyColumn& one, const NpyColumn& other) {
    const bool same_length = one.header().elements() == other.header().elements();
    if (same_length &&
        (one.extents() == other.extents() || one.extents().size() == 1 || other.extents().size() == 1)) {
      return;
    }
    throw BadInput(fmt::format("the arrays differ in {}: {} is {}, and {} is {}",
                               same_length ? "shape" : "length", one.name(), one.header().shape_text(),
                               other.name(), other.header().shape_text()));
  }

  Signature signature_;
  std::uint64_t elements_per_row_ = 1;  // in each file
  bool has_columns_first_ = false;
  std::vector<NpyColumn> columns_;
  std::vector<std::vector<Bits>> values_;
  std::uint64_t count_ = 0;
  std::uint64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Rows> npy_rows(const Signature& signature, const std::vector<NpyFile>& files,
                               const ConversionResult& conversion, PartCounts parts) {
  return std::make_unique<NpyRows>(signature, files, conversion, parts);
}

std::ifstream open_for_reading(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  stream.peek();  // a folder opens, and fails only here
  if (stream.fail())
    throw BadInput(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  return stream;
}

std::unique_ptr<std::istream> open_array(const std::string& path) {
  if (std::optional<std::string> bytes = archived_array(path))
    return std::make_unique<std::istringstream>(*std::move(bytes));
  return std::make_unique<std::ifstream>(open_for_reading(path));
}

NpyArray read_npy_array(const std::string& path, Type type, std::uint64_t most_elements) {
  const std::unique_ptr<std::istream> stream = open_array(path);
  NpyColumn column({*stream, path}, {type}, ConversionResult{});
  const std::uint64_t count = column.header().elements();
  if (count > most_elements)
    throw BadInput(fmt::format("{}: it has {} elements, and may have {}; judge it in parts", path, count,
                               most_elements));
  return {column.header().shape, column.read(0, count)};
}

std::string npy_bytes(Type type, std::span<const Bits> values, const std::vector<std::uint64_t>& shape) {
  return npy_file({type}, values, shape);
}

std::string complex_npy_bytes(Type part, std::span<const Bits> parts) {
  return npy_file({part, 2}, parts, {});
}

}  // namespace ulpgate::harness
