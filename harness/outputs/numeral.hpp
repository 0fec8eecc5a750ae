// One number in a text file: its value, and how finely it was written.
#pragma once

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
// any case, or bits:0x...
bool is_numeral(std::string_view text);

// Rounded once. Throws BadInput, also past the type's range, and for a hex float that is a double but no
// value of the type.
Numeral read_numeral(Type type, std::string_view text);

}  // namespace ulpgate::harness
