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

enum class Notation : std::uint8_t { decimal, hex, hex_integer, encoding, infinity, nan, signalling_nan };

struct Spelling {
  Notation notation = Notation::encoding;
  bool negative = false;
  std::string_view figures;  // without the sign and the 0x
  Numeral numeral;
  std::size_t fortran_exponent = 0;  // how many characters at the end are an exponent that C does not read
  std::size_t suffix = 0;            // the length of C's f or L
  bool is_float = false;             // by its suffix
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

// Older runtimes of Microsoft print 1.#INF, and pad it as they would a number: 1.#INF00e+000.
std::optional<Notation> microsoft_word_in(std::string_view text) {
  if (!text.starts_with("1.#") && !text.starts_with("1,#")) return std::nullopt;
  text.remove_prefix(3);
  if (const std::size_t exponent = text.find_first_of("eEpP"); exponent != text.npos) {
    if (exponent_in(text.substr(exponent + 1)) != 0) return std::nullopt;
    text = text.substr(0, exponent);
  }
  text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text == "INF") return Notation::infinity;
  if (text == "IND" || text == "QNAN") return Notation::nan;
  return text == "SNAN" ? std::optional(Notation::signalling_nan) : std::nullopt;
}

// `text` has no sign.
std::optional<Notation> word_in(std::string_view text) {
  if (is_word(text, "inf") || is_word(text, "infinity")) return Notation::infinity;
  if (is_word(text, "nan") || is_word(text, "nanq")) return Notation::nan;
  if (is_word(text, "nan(snan)") || is_word(text, "nans")) return Notation::signalling_nan;
  if (!is_word(text.substr(0, 4), "nan(") || !text.ends_with(')')) return microsoft_word_in(text);
  // C allows any letters and digits here. All quiet NaNs are judged alike, so they are not kept.
  const bool is_plain = std::ranges::all_of(text.substr(4, text.size() - 5), [](char c) {
    return is_digit(c) || c == '_' || (lowered(c) >= 'a' && lowered(c) <= 'z');
  });
  return is_plain ? std::optional(Notation::nan) : std::nullopt;
}

Bits value_of_word(Type type, const Spelling& spelling) {
  const Bits bits = parse_value(type, fmt::format("{}{}", spelling.negative ? "-" : "",
                                                  spelling.notation == Notation::infinity ? "inf" : "nan"));
  if (spelling.notation != Notation::signalling_nan || !is_real(type)) return bits;
  return (bits & ~format_of(type).quiet_bit()) | 1;
}

std::optional<Spelling> spelling_of(std::string_view text) {
  Spelling spelling;
  if (text.starts_with("bits:0x")) return spelling;
  spelling.negative = take_sign(text);
  if (const std::optional<Notation> word = word_in(text)) {
    spelling.notation = *word;
    return spelling;
  }
  const bool hex = is_word(text.substr(0, 2), "0x");
  // As in C, only a number with a point or an exponent has a suffix. In 0x1.8f, the f is a digit.
  const char last = text.empty() ? '\0' : lowered(text.back());
  if ((last == 'f' || last == 'l') && text.find_first_of(hex ? "pP" : ".eE") != text.npos) {
    spelling.suffix = 1;
    spelling.is_float = last == 'f';
    text.remove_suffix(1);
  }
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

std::optional<std::array<std::string_view, 2>> complex_numeral_parts(std::string_view text) {
  const auto both = [](std::string_view real, std::string_view imaginary) {
    return is_numeral(real) && is_numeral(imaginary) ? std::optional(std::array{real, imaginary})
                                                     : std::nullopt;
  };
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    if (const std::size_t comma = text.find(','); comma != text.npos)
      return both(text.substr(0, comma), text.substr(comma + 1));
  }
  if (!text.ends_with('j') && !text.ends_with('i')) return std::nullopt;
  text.remove_suffix(1);
  if (is_numeral(text)) return both("0", text);
  // The last sign begins the imaginary part, unless it is that of its exponent.
  std::size_t sign = text.find_last_of("+-");
  if (sign != text.npos && sign > 0 && std::string_view("eEpP").find(text[sign - 1]) != text.npos)
    sign = text.find_last_of("+-", sign - 1);
  return sign == text.npos ? std::nullopt : both(text.substr(0, sign), text.substr(sign));
}

Numeral read_numeral(Type type, std::string_view text) {
  const auto refuse = [&](const std::string& why) { throw BadInput(excerpt(text) + " " + why); };
  const std::optional<Spelling> spelling = spelling_of(text);
  if (!spelling) refuse("is not a number; write it like 1.5, -2e-3, 0x1.8p+0, inf or nan");
  if (spelling->notation == Notation::hex_integer)
    refuse("may be an encoding or a number; write it like bits:0x3fc0, or like 0x1.8p+0");
  if (spelling->notation == Notation::encoding) return {parse_value(type, std::string(text))};
  if (spelling->notation > Notation::encoding) return {value_of_word(type, *spelling)};
  text.remove_suffix(spelling->suffix);
  // C's 0.1f is the float nearest to a tenth, also where it is then widened.
  if (spelling->is_float && type == Type::f64)
    return {round_to(format_of(type), decode(Type::f32, read_numeral(Type::f32, text).bits)),
            spelling->numeral.mark};

  Numeral numeral = spelling->numeral;
  numeral.written = nearest_double(*spelling, text);
  if (is_narrow(type) && spelling->notation == Notation::decimal) {
    // printf's %g cuts 2^-9 short, and its six digits still leave no doubt which value was meant.
    const Bits nearest = round_to(format_of(type), numeral.written);
    if (magnitude(decode(type, nearest) - numeral.written) < 1e-5 * magnitude(numeral.written))
      return {nearest, numeral.mark};
  }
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
