// The results of conversions to fp8 and to integers. A file holds them in their own types, but they are
// judged as the floats that equal them (see references/conversions.hpp).
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/outputs/numeral.hpp"
#include "numbers/exact.hpp"
#include "references/functions.hpp"

namespace ulpgate::harness {

// These are empty for any other function.
struct ConversionResult {
  std::optional<Type> narrow{};
  std::optional<std::uint64_t> largest_integer{};
  // llogb(0) may be -LONG_MAX, which no float equals. It is read as the nearest, which is LONG_MIN.
  bool admits_minus_largest = false;
};

ConversionResult conversion_result_of(const references::Function& function);

// Like read_numeral, for the result's column. `type` is the signature's.
Numeral read_result_numeral(Type type, const ConversionResult& conversion, std::string_view text);

}  // namespace ulpgate::harness
