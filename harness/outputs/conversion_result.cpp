#include "harness/outputs/conversion_result.hpp"

#include <fmt/format.h>

#include <string>

#include "harness/outputs/excerpt.hpp"
#include "numbers/names.hpp"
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

Bits Fp8Format::as_f16(Bits byte) const {
  constexpr Format f16 = format_of(Type::f16);
  const Format format = format_of(type);
  if (!is_fnuz) return round_to(f16, decode(format, byte));
  // The encoding of -0 is the one NaN, and every other is a number.
  if (byte == format.sign_bit()) return f16.quiet_nan();
  return round_to(f16, decode(Format{format.precision, format.exponent_bits, TopBinade::numbers}, byte) / 2);
}

std::string_view converted_type(const references::Function& function) {
  if (!function.result && !function.widens_result) return {};
  const std::string_view rest = function.name.substr(std::string_view("to_").size());
  return rest.substr(0, rest.find('_'));
}

ConversionResult conversion_result_of(const references::Function& function) {
  if (function.integer_result)
    return {.largest_integer = ~std::uint64_t{0} >> 1, .admits_minus_largest = function.name == "llogb"};
  const std::string_view name = converted_type(function);
  if (function.widens_result) {
    const std::uint64_t bits = whole_number("an integer's width", name.substr(1));
    return {.largest_integer = ~std::uint64_t{0} >> (64 - bits + (name.starts_with('i') ? 1 : 0))};
  }
  for (const Type type : {Type::e4m3, Type::e5m2}) {
    if (name.starts_with(name_of(type))) return {.fp8 = Fp8Format{type, name.ends_with("fnuz")}};
  }
  return {};
}

Numeral read_result_numeral(Type type, const ConversionResult& conversion, std::string_view text) {
  if (conversion.admits_minus_largest && text == "-9223372036854775807") return read_numeral(type, text);
  if (conversion.largest_integer) return integer_as_float(type, *conversion.largest_integer, text);
  const Numeral numeral = read_numeral(type, text);
  // The f16 that equals an fp8 is zero, or has an encoding above 0xff. So neither is taken for the other.
  // The least e5m2fnuz is the exception, and there the number of digits decides.
  const bool is_byte = conversion.fp8 && text.starts_with("bits:") && numeral.bits <= 0xff &&
                       !(conversion.fp8->is_fnuz && text == "bits:0x0080");
  return is_byte ? Numeral{conversion.fp8->as_f16(numeral.bits)} : numeral;
}

}  // namespace ulpgate::harness
