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

// An 8-bit format. AMD's FNUZ formats have the fields of `type`, with a bias that is one more.
struct Fp8Format {
  Type type;
  bool is_fnuz = false;

  Bits as_f16(Bits byte) const;
};

// These are empty for any other function.
struct ConversionResult {
  std::optional<Fp8Format> fp8{};
  std::optional<std::uint64_t> largest_integer{};
  // llogb(0) may be -LONG_MAX, which no float equals. It is read as the nearest, which is LONG_MIN.
  bool admits_minus_largest = false;
};

// The type that a conversion's name gives, such as "e4m3" or "u32". Empty for any other function.
std::string_view converted_type(const references::Function& function);
ConversionResult conversion_result_of(const references::Function& function);

// Like read_numeral, for the result's column. `type` is the signature's.
Numeral read_result_numeral(Type type, const ConversionResult& conversion, std::string_view text);

}  // namespace ulpgate::harness
