#include "harness/outputs/numeral.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>

#include "harness/outputs/excerpt.hpp"
#include "numbers/names.hpp"
#include "references/values.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

enum class Notation : std::uint8_t { decimal, hex, hex_integer, word };

struct Spelling {
  Notation notation = Notation::word;
  bool negative = false;
  std::string_view figures;  // without the sign and the 0x
  Numeral numeral;
  std::size_t fortran_exponent = 0;  // how many characters at the end are an exponent that C does not read
};

constexpr char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, {}, lowered);
}

// Answers whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<int> exponent_in(std::string_view text) {
  constexpr int past_every_format = 1'000'000;
  const bool negative = take_sign(text);
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  int size = 0;
  for (const char c : text) size = std::min(size * 10 + (c - '0'), past_every_format);
  return negative ? -size : size;
}

std::optional<Spelling> spelling_of(std::string_view text) {
  Spelling spelling;
  if (text.starts_with("bits:0x")) return spelling;
  spelling.negative = take_sign(text);
  if (is_word(text, "nan") || is_word(text, "inf") || is_word(text, "infinity")) return spelling;
  const bool hex = is_word(text.substr(0, 2), "0x");
  spelling.notation = hex ? Notation::hex : Notation::decimal;
  spelling.figures = text = text.substr(hex ? 2 : 0);

  Numeral& numeral = spelling.numeral;
  std::size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    if (is_digit(c) || (hex && lowered(c) >= 'a' && lowered(c) <= 'f')) {
      numeral.digits += numeral.digits != 0 || c != '0' ? 1 : 0;
      numeral.last_place -= numeral.mark != 0 ? 1 : 0;
    } else if (numeral.mark == 0 && (c == '.' || (c == ',' && !hex))) {
      numeral.mark = c;
    } else {
      break;
    }
  }
  if (length == (numeral.mark != 0 ? 1U : 0U)) return std::nullopt;
  // A whole number's last zeros may only be filling.
  for (std::size_t i = length; numeral.mark == 0 && numeral.digits > 1 && text[--i] == '0'; --numeral.digits)
    ++numeral.last_place;

  if (length == text.size()) {
    if (hex && numeral.mark == 0) spelling.notation = Notation::hex_integer;
    return spelling;
  }
  const std::string_view rest = text.substr(length);
  const char letter = lowered(rest.front());
  // Fortran writes D or Q for E, and leaves the letter out to make room for an exponent of three digits.
  const bool lacks_letter =
      (letter == '+' || letter == '-') && rest.size() == 4 && rest[1] != '0' && numeral.mark != 0;
  const bool is_fortran = !hex && (letter == 'd' || letter == 'q' || lacks_letter);
  const std::optional<int> exponent = exponent_in(rest.substr(lacks_letter ? 0 : 1));
  if ((letter != (hex ? 'p' : 'e') && !is_fortran) || !exponent) return std::nullopt;
  numeral.last_place += *exponent;
  if (is_fortran) spelling.fortran_exponent = rest.size();
  return spelling;
}

// With a decimal point, and an e before the exponent. `text` is the numeral, with or without its sign.
std::string as_in_c(const Spelling& spelling, std::string_view text) {
  std::string copy(text);
  std::ranges::replace(copy, ',', '.');
  if (spelling.fortran_exponent != 0) {
    const std::size_t place = copy.size() - spelling.fortran_exponent;
    copy.replace(place, copy[place] == '+' || copy[place] == '-' ? 0 : 1, 1, 'e');
  }
  return copy;
}

// MPFR reads everything, but takes several times as long as from_chars.
double nearest_double(const Spelling& spelling, std::string_view text) {
  const bool is_as_in_c = spelling.numeral.mark != ',' && spelling.fortran_exponent == 0;
  const std::string respelled = is_as_in_c ? "" : as_in_c(spelling, spelling.figures);
  const std::string_view figures = is_as_in_c ? spelling.figures : respelled;
  double size = 0;
  const auto [end, error] = std::from_chars(
      figures.data(), figures.data() + figures.size(), size,
      spelling.notation == Notation::hex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc{} || end != figures.data() + figures.size())
    return decode(Type::f64, parse_value(Type::f64, as_in_c(spelling, text)));
  return spelling.negative ? -size : size;
}

// Rounding a double again goes wrong only where it has come to lie on a tie.
Bits rounded_once(Type type, double written, const Spelling& spelling, std::string_view text) {
  const auto encoding = bit_cast<Bits>(written);
  if (type == Type::f64) return encoding;
  const Format format = format_of(type);
  const bool is_tie =
      written != 0 && is_finite(written) &&
      round_to(format, bit_cast<double>(encoding - 1)) != round_to(format, bit_cast<double>(encoding + 1));
  return is_tie ? parse_value(type, as_in_c(spelling, text)) : round_to(format, written);
}

}  // namespace

bool is_numeral(std::string_view text) { return spelling_of(text).has_value(); }

Numeral read_numeral(Type type, std::string_view text) {
  const auto refuse = [&](const std::string& why) { throw BadInput(excerpt(text) + " " + why); };
  const std::optional<Spelling> spelling = spelling_of(text);
  if (!spelling) refuse("is not a number; write it like 1.5, -2e-3, 0x1.8p+0, inf or nan");
  if (spelling->notation == Notation::hex_integer)
    refuse("may be an encoding or a number; write it like bits:0x3fc0, or like 0x1.8p+0");
  if (spelling->notation == Notation::word) return {parse_value(type, std::string(text))};

  Numeral numeral = spelling->numeral;
  numeral.written = nearest_double(*spelling, text);
  if (!is_real(type)) {
    // A table of floats has its integers as 3.0, too.
    const bool is_whole =
        numeral.written == std::trunc(numeral.written) && magnitude(numeral.written) < 0x1p53;
    const bool as_integer = is_integer(type) && is_whole;
    return {parse_value(type, as_integer ? fmt::format("{:.0f}", numeral.written) : as_in_c(*spelling, text)),
            numeral.mark};
  }
  numeral.bits = rounded_once(type, numeral.written, *spelling, text);
  if (format_of(type).is_infinite(numeral.bits))
    refuse(fmt::format("is past the range of {}", name_of(type)));
  if (spelling->notation == Notation::decimal) return numeral;
  if (decode(type, numeral.bits) != numeral.written)
    refuse(fmt::format("is not a value of {}", name_of(type)));
  return {numeral.bits};
}

}  // namespace ulpgate::harness
