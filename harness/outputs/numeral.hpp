// One number in a text file: its value, and how finely it was written.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "numbers/type.hpp"

namespace ulpgate::harness {

struct Numeral {
  Bits bits = 0;
  char mark = 0;  // its decimal point or comma, if it has one

  // Of a decimal that is not zero. Other numerals have no digits.
  double written = 0;
  int digits = 0;      // significant ones
  int last_place = 0;  // the power of ten that the last stands for
};

// A decimal with a point or a comma and with C's or Fortran's exponent, a hex float, inf, infinity or nan in
// any case, or bits:0x... Also C's 1.5f, and what its runtimes print: -nan(ind), 1.#INF and their kin.
bool is_numeral(std::string_view text);

// The real and the imaginary part of (1.5-2j), 1.5-2i or -2j, as Python, NumPy and R write them, or
// of (1.5,-2), as C++ and Fortran do. None for any other text.
std::optional<std::array<std::string_view, 2>> complex_numeral_parts(std::string_view text);

// Rounded once. Throws BadInput, also past the type's range, and for a hex float that is a double but no
// value of the type.
Numeral read_numeral(Type type, std::string_view text);

}  // namespace ulpgate::harness
