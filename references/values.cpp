#include "references/values.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <string_view>

#include "numbers/names.hpp"
#include "references/big.hpp"
#include "text/matching.hpp"

namespace ulpgate {
namespace {

constexpr std::string_view encoding_prefix = "bits:0x";

template <class Integer>
bool parse_whole(std::string_view text, Integer& value, int base) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc{} && end == text.data() + text.size();
}

Bits parse_encoding(Type type, const std::string& text) {
  Bits bits = 0;
  if (!parse_whole(std::string_view(text).substr(encoding_prefix.size()), bits, 16) ||
      (bits >> (width_of(type) - 1)) > 1) {
    throw BadInput(fmt::format("'{}' is not an encoding of {} bits", text, width_of(type)));
  }
  return bits;
}

template <class Integer>
Bits parse_integer(const std::string& text) {
  Integer value = 0;
  if (!parse_whole(std::string_view(text).substr(text.starts_with('+') ? 1 : 0), value, 10)) {
    throw BadInput(fmt::format("'{}' is not a {}-bit integer", text, 8 * sizeof value));
  }
  return static_cast<std::make_unsigned_t<Integer>>(value);
}

Bits parse_real(Format format, const std::string& text) {
  references::Big value(references::exact_bits);
  char* end = nullptr;
  const int ternary = mpfr_strtofr(value, text.c_str(), &end, 0, MPFR_RNDZ);
  // MPFR would read nan(PAYLOAD) and drop the payload.
  if (text.empty() || end != text.c_str() + text.size() || text.ends_with(')')) {
    throw BadInput(fmt::format(
        "'{}' is not a number; write it like 1.5, -2e-3, 0x1.8p+0, inf, nan or bits:0x3fc0", text));
  }
  const Bits bits = round_to(format, references::from_truncated(value, ternary));
  return format.is_nan(bits) && text.starts_with('-') ? bits | format.sign_bit() : bits;
}

// Conversions to a narrow type differ on overflow, so none is chosen here.
Bits parse_narrow(Type type, const std::string& text) {
  const Format format = format_of(type);
  const double value = decode(Type::f64, parse_real(format_of(Type::f64), text));
  if (!is_value_of(format, value))
    throw BadInput(fmt::format("'{}' is not exactly a value of {}", text, name_of(type)));
  const bool is_minus_nan = is_nan(value) && is_negative(value) && format.has_minus_zero();
  return round_to(format, value) | (is_minus_nan ? format.sign_bit() : 0);
}

}  // namespace

Bits parse_value(Type type, const std::string& text) {
  if (text.starts_with(encoding_prefix)) return parse_encoding(type, text);
  if (type == Type::i32) return parse_integer<std::int32_t>(text);
  if (type == Type::i64) return parse_integer<std::int64_t>(text);
  return is_real(type) ? parse_real(format_of(type), text) : parse_narrow(type, text);
}

Point parse_point(const Signature& signature, const std::vector<std::string>& texts) {
  if (std::ssize(texts) != signature.arity) {
    throw BadInput(fmt::format("this function takes {} argument{}, not {}", signature.arity,
                               signature.arity == 1 ? "" : "s", texts.size()));
  }
  Point point{};
  for (int i = 0; i < signature.arity; ++i) point[i] = parse_value(signature.arguments[i], texts[i]);
  return point;
}

// Not through fmt, whose version 10 writes zero as 0x0p-1022.
std::string hex_text(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%a", value);
  return is_nan(value) ? "nan" : text.data();
}

std::string value_text(Type type, Bits bits) {
  if (is_integer(type)) return std::to_string(integer_in(type, bits));
  // A byte with bits outside a narrower type stands for no number.
  return hex_text(bits > format_of(type).last_encoding() ? not_a_number : decode(type, bits));
}

std::string with_decimal(Type type, Bits bits) {
  const double value = decode(type, bits);
  if (is_integer(type) || !is_finite(value) || bits > format_of(type).last_encoding())
    return value_text(type, bits);
  // Enough to tell it from its neighbours, and to write out the whole numbers of fp8.
  const int digits = is_narrow(type) ? 6 : format_of(type).precision * 3 / 10 + 2;
  return fmt::format("{} ({:.{}g})", hex_text(value), value, digits);
}

std::string argument_text(Type type, Bits bits) {
  const std::string text = value_text(type, bits);
  return parse_value(type, text) == bits ? text : fmt::format("{}{:x}", encoding_prefix, bits);
}

std::string decimal_text(const Exact& exact) {
  constexpr int far_exponent = 7000;
  const char* sign = is_negative(exact.head) ? "-" : "";
  if (is_nan(exact.head)) return "nan";
  if (exact.exponent > far_exponent) return fmt::format("beyond {}1e310", sign);
  if (exact.exponent < -far_exponent) return fmt::format("between 0 and {}1e-2000", sign);
  references::Big value(references::exact_bits, exact.head);
  if (exact.tail != 0) mpfr_add_d(value, value, exact.tail, MPFR_RNDN);
  mpfr_mul_2si(value, value, exact.exponent, MPFR_RNDN);
  std::array<char, 64> text{};
  mpfr_snprintf(text.data(), text.size(), "%.30Rg", static_cast<mpfr_srcptr>(value));
  return text.data();
}

}  // namespace ulpgate
