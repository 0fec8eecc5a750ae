// Outputs that were made elsewhere, as a stream of rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "numbers/signature.hpp"

namespace ulpgate::harness {

struct OutputRow {
  Point point{};
  Bits got = 0;
  Bits got_imaginary = 0;
  std::uint64_t place = 0;     // a line, or an index
  bool may_be_header = false;  // if it is wrong as a row, that may be no fault of the kernel
};

// The arguments, and then the result.
constexpr Type type_of_column(const Signature& signature, int column) {
  return column < signature.arity ? signature.arguments.at(column) : signature.result;
}

// 2 for a complex number. Its parts are consecutive columns, and a signature counts each as an argument.
struct PartCounts {
  int of_argument = 1;
  int of_result = 1;
};

inline Bits& value_of_column(OutputRow& row, const Signature& signature, int column) {
  if (column < signature.arity) return row.point.at(column);
  return column == signature.arity ? row.got : row.got_imaginary;
}

class Rows {
 public:
  virtual ~Rows() = default;

  // False at the end. Throws BadInput, also where there was no row at all.
  virtual bool read(OutputRow& row) = 0;
  // "line 7"
  virtual std::string place_text(std::uint64_t place) const = 0;
  // For a row that may be a header. Throws BadInput.
  virtual void refuse_as_ambiguous(const OutputRow& /*row*/) const {}

  // At the end: what was passed over as not being a row.
  virtual std::vector<std::string> notes() const { return {}; }
  // At the end: reasons to think that the file does not hold the very values that were computed.
  virtual std::vector<std::string> warnings(double /*max_ulp*/) const { return {}; }
};

}  // namespace ulpgate::harness
