#include "harness/outputs/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/outputs/excerpt.hpp"
#include "harness/outputs/npy_header.hpp"
#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// NumPy's letters for the kinds that may hold a type; the first is written. ml_dtypes' are saved as V.
std::string_view kinds_of(Type type) {
  if (is_integer(type)) return "i";
  return is_real(type) && type != Type::bf16 ? "f" : "uiV";
}

std::string dtype_text(std::string_view dtype) {
  constexpr std::string_view kinds = "fiu";
  constexpr std::array names{"float", "int", "uint"};
  const bool plain =
      dtype.size() == 3 && kinds.find(dtype[1]) != kinds.npos && dtype[2] > '0' && dtype[2] < '9';
  return plain ? fmt::format("{}{}", names.at(kinds.find(dtype[1])), 8 * (dtype[2] - '0')) : excerpt(dtype);
}

std::string dtype_of(Type type) {
  return fmt::format("{}{}{}", width_of(type) == 8 ? '|' : '<', kinds_of(type).front(), size_of(type));
}

bool holds(std::string_view dtype, Type type) {
  return dtype.size() == 3 && std::string_view("<>|=").find(dtype[0]) != dtype.npos &&
         kinds_of(type).find(dtype[1]) != dtype.npos && dtype[2] == dtype_of(type)[2];
}

class NpyColumn {
 public:
  // The results of a conversion to `fp8` may be its bytes, or the values of `type` that equal them.
  NpyColumn(const NpyFile& file, Type type, std::optional<Type> fp8) : file_(file) {
    try {
      header_ = read_npy_header(file.stream);
    } catch (const BadInput& error) {
      refuse(error.what());
    }
    if (fp8 && !holds(header_.dtype, type)) {
      fp8_ = fp8;
      type = *fp8;
    }
    size_ = size_of(type);
    if (!holds(header_.dtype, type)) {
      refuse(fmt::format("it holds {}, and {} needs {}{}", dtype_text(header_.dtype), name_of(type),
                         kinds_of(type).size() > 1 ? "its raw bits as " : "", dtype_text(dtype_of(type))));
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

  // Each call goes on where the last ended.
  std::vector<Bits> read(std::uint64_t first, std::size_t count) {
    std::vector<Bits> values(count);
    if (is_transposed()) {
      gather(first, values);
      return values;
    }
    load(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = loaded(i);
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

  Bits loaded(std::size_t element) const {
    const bool big_endian = header_.dtype[0] == '>';
    Bits value = 0;
    for (std::size_t i = 0; i < size_; ++i)
      value =
          value << 8 | static_cast<unsigned char>(bytes_[element * size_ + (big_endian ? i : size_ - 1 - i)]);
    return fp8_ ? fp8_to_f16(*fp8_, value) : value;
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
    std::vector<std::pair<std::uint64_t, std::size_t>> places(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) places[i] = {place_in_fortran_order(first + i), i};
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
      values[i] = loaded(place - begin);
    }
  }

  NpyFile file_;
  std::optional<Type> fp8_;
  std::size_t size_ = 0;
  NpyHeader header_;
  std::vector<std::uint64_t> extents_;
  std::streamoff start_ = 0;
  std::string bytes_;
};

class NpyRows final : public Rows {
 public:
  NpyRows(const Signature& signature, const std::vector<NpyFile>& files, const ConversionResult& conversion)
      : values_(files.size()) {
    columns_.reserve(files.size());
    for (int column = 0; column <= signature.arity; ++column) {
      columns_.emplace_back(files.at(column), type_of_column(signature, column),
                            column == signature.arity ? conversion.fp8 : std::nullopt);
      for (const NpyColumn& other : columns_) check_pairing(other, columns_.back());
    }
    count_ = columns_.front().header().elements();
  }

  bool read(OutputRow& row) override {
    constexpr std::uint64_t batch = 1 << 18;
    if (next_ == count_) return false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (next_ % batch == 0) values_[column] = columns_[column].read(next_, std::min(batch, count_ - next_));
      (column + 1 == columns_.size() ? row.got : row.point[column]) = values_[column][next_ % batch];
    }
    row.place = next_++;
    return true;
  }

  std::string place_text(std::uint64_t place) const override {
    std::vector<std::uint64_t> index = columns_.back().header().shape;
    for (auto axis = index.rbegin(); axis != index.rend(); ++axis) {
      const std::uint64_t extent = std::exchange(*axis, place % *axis);
      place /= extent;
    }
    return fmt::format("element [{}]", fmt::join(index, ", "));
  }

 private:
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

  std::vector<NpyColumn> columns_;
  std::vector<std::vector<Bits>> values_;
  std::uint64_t count_ = 0;
  std::uint64_t next_ = 0;
};

}  // namespace

std::unique_ptr<Rows> npy_rows(const Signature& signature, const std::vector<NpyFile>& files,
                               const ConversionResult& conversion) {
  return std::make_unique<NpyRows>(signature, files, conversion);
}

std::ifstream open_for_reading(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  stream.peek();  // a folder opens, and fails only here
  if (stream.fail())
    throw BadInput(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  return stream;
}

NpyArray read_npy_array(const std::string& path, Type type, std::uint64_t most_elements) {
  std::ifstream stream = open_for_reading(path);
  NpyColumn column({stream, path}, type, std::nullopt);
  const std::uint64_t count = column.header().elements();
  if (count > most_elements)
    throw BadInput(fmt::format("{}: it has {} elements, and may have {}; judge it in parts", path, count,
                               most_elements));
  return {column.header().shape, column.read(0, count)};
}

std::string npy_bytes(Type type, std::span<const Bits> values, const std::vector<std::uint64_t>& shape) {
  std::string bytes =
      npy_header_bytes({dtype_of(type), false, shape.empty() ? std::vector{values.size()} : shape});
  for (const Bits value : values) {
    for (int shift = 0; shift < width_of(type); shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

}  // namespace ulpgate::harness
