#include "harness/outputs/conversion_result.hpp"

#include <fmt/format.h>

#include <string>

#include "harness/outputs/excerpt.hpp"
#include "numbers/names.hpp"
#include "references/conversions.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// Every right result is exactly a float, but for the largest integer. A wrong one must not be rounded onto a
// right one, so it becomes a half, as it does in a backend.
Numeral integer_as_float(Type type, std::uint64_t largest, std::string_view text) {
  if (text.starts_with("bits:"))
    throw BadInput(excerpt(text) + " may encode an integer or a float; write the integer in decimal");
  const Numeral numeral = read_numeral(type, text);
  const std::size_t first = text.find_first_not_of("+-0");
  if (first == text.npos || text.find_first_not_of("0123456789", first) != text.npos) return numeral;
  const std::string_view digits = text.substr(first);
  const bool is_exact = digits == fmt::format("{:.0f}", magnitude(decode(type, numeral.bits)));
  const bool is_largest = !text.starts_with('-') && digits == std::to_string(largest);
  return {is_exact || is_largest ? numeral.bits : round_to(format_of(type), 0.5)};
}

}  // namespace

ConversionResult conversion_result_of(const references::Function& function) {
  if (function.integer_result)
    return {.largest_integer = ~std::uint64_t{0} >> 1, .admits_minus_largest = function.name == "llogb"};
  const std::string_view name = references::converted_type(function);
  if (function.widens_result) {
    const std::uint64_t bits = whole_number("an integer's width", name.substr(1));
    return {.largest_integer = ~std::uint64_t{0} >> (64 - bits + (name.starts_with('i') ? 1 : 0))};
  }
  return {.narrow = references::narrow_type_of(function)};
}

Numeral read_result_numeral(Type type, const ConversionResult& conversion, std::string_view text) {
  if (conversion.admits_minus_largest && text == "-9223372036854775807") return read_numeral(type, text);
  if (conversion.largest_integer) return integer_as_float(type, *conversion.largest_integer, text);
  const Numeral numeral = read_numeral(type, text);
  // An encoding of one or two digits is the narrow type's own. No wider number that equals one of its values
  // is written so briefly, zero apart.
  const bool is_byte = conversion.narrow && !is_narrow(type) && text.starts_with("bits:") &&
                       text.size() <= std::string_view("bits:0xff").size();
  if (!is_byte) return numeral;
  return {round_to(format_of(type),
                   decode(*conversion.narrow, parse_value(*conversion.narrow, std::string(text))))};
}

}  // namespace ulpgate::harness
