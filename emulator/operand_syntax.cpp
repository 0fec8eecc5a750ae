#include "emulator/operand_syntax.hpp"

#include <bit>
#include <charconv>
#include <map>

#include "emulator/fault.hpp"
#include "emulator/instructions/floating.hpp"

namespace ulpgate::emulator {
namespace {

Fault unknown(std::string_view word) { return lack_of("the operand " + std::string(word)); }

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Takes off both, if the word has both.
bool unwrap(std::string_view& word, std::string_view before, std::string_view after) {
  if (word.size() <= before.size() + after.size() || !word.starts_with(before) || !word.ends_with(after))
    return false;
  word = word.substr(before.size(), word.size() - before.size() - after.size());
  return true;
}

Operand registers(Operand::Kind kind, i64 first, i64 count) {
  return {.kind = kind, .index = static_cast<u16>(first), .count = static_cast<u16>(count)};
}

Operand constant(u32 as_32_bits, u32 as_f16, u64 as_64_bits, u64 as_f64) {
  return {.kind = Operand::Kind::constant,
          .as_32_bits = as_32_bits,
          .as_f16 = as_f16,
          .as_64_bits = as_64_bits,
          .as_f64 = as_f64};
}

// LLVM prints the constants that the hardware has built in as decimals, and a literal of 32 bits in hex.
Operand number(std::string_view word) {
  if (word.find('.') != std::string_view::npos) {
    double value = 0;
    std::from_chars(word.begin(), word.end(), value);
    const auto bits = std::bit_cast<u64>(value);
    return constant(std::bit_cast<u32>(static_cast<float>(value)), bits_of_half(value), bits, bits);
  }
  const auto value = static_cast<u64>(parse_integer(word));
  // An f64 takes a literal as its upper half.
  const bool is_literal = word.starts_with("0x") && value >> 32 == 0;
  return constant(static_cast<u32>(value), static_cast<u32>(value), value, is_literal ? value << 32 : value);
}

// As in v7, s[4:5] or a[0:3].
Operand numbered_registers(std::string_view word) {
  std::string_view range = word.substr(1);
  unwrap(range, "[", "]");
  if (range.empty() || !is_digit(range.front())) throw unknown(word);
  const std::size_t colon = range.find(':');
  const i64 first = parse_integer(range.substr(0, colon));
  const i64 count = colon == std::string_view::npos ? 1 : parse_integer(range.substr(colon + 1)) - first + 1;
  if (word.front() == 's') return registers(Operand::Kind::scalar, first, count);
  if (word.front() == 'v') return registers(Operand::Kind::vector, first, count);
  if (word.front() == 'a')
    return registers(Operand::Kind::vector, first_accumulation_register + first, count);
  throw unknown(word);
}

Operand unmodified_operand(std::string_view word) {
  static const auto named = [] {
    std::map<std::string, Operand, std::less<>> all{
        {"off", {}},
        {"src_scc", {.kind = Operand::Kind::scc}},
        {"m0", registers(Operand::Kind::scalar, m0_register, 1)},
        {"src_shared_base", constant(0, 0, shared_aperture, shared_aperture)},
        {"src_private_base", constant(0, 0, private_aperture, private_aperture)}};
    for (const auto& [name, index] : std::map<std::string, int>{
             {"vcc", vcc_register}, {"exec", exec_register}, {"flat_scratch", flat_scratch_register}}) {
      all[name] = registers(Operand::Kind::scalar, index, 2);
      all[name + "_lo"] = registers(Operand::Kind::scalar, index, 1);
      all[name + "_hi"] = registers(Operand::Kind::scalar, index + 1, 1);
    }
    return all;
  }();
  if (const auto found = named.find(word); found != named.end()) return found->second;
  // The instructions that have these read them from their encoding.
  if (word.starts_with("hwreg(") || word.starts_with("gpr_idx(")) return {};
  // Newer releases of LLVM mark a literal that has the bits of a built-in constant.
  unwrap(word, "lit(", ")");
  return word.front() == '-' || is_digit(word.front()) ? number(word) : numbered_registers(word);
}

}  // namespace

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  int depth = 0;
  for (std::size_t start = 0, i = 0; i <= text.size(); ++i) {
    const char letter = i < text.size() ? text[i] : ' ';
    if (letter == '[' || letter == '(') ++depth;
    if (letter == ']' || letter == ')') --depth;
    if (depth != 0 || (letter != ' ' && letter != '\t' && letter != ',')) continue;
    if (i > start) words.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  return words;
}

i64 parse_integer(std::string_view word) {
  std::string_view digits = word;
  const bool is_negative = unwrap(digits, "-", "");
  const int base = unwrap(digits, "0x", "") ? 16 : 10;
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc() || end != digits.end()) throw unknown(word);
  return static_cast<i64>(is_negative ? -value : value);
}

std::vector<int> parse_list(std::string_view word) {
  if (!unwrap(word, "[", "]")) throw unknown(word);
  std::vector<int> values;
  for (const std::string_view item : split_words(word))
    values.push_back(static_cast<int>(parse_integer(item)));
  return values;
}

Operand parse_operand(std::string_view word) {
  // The minus of -1.0 is part of the constant.
  const bool negates =
      unwrap(word, "neg(", ")") || (word.size() > 1 && !is_digit(word[1]) && unwrap(word, "-", ""));
  const bool takes_magnitude = unwrap(word, "|", "|");
  const bool sign_extends = unwrap(word, "sext(", ")");
  Operand operand = unmodified_operand(word);
  operand.negates = negates;
  operand.takes_magnitude = takes_magnitude;
  operand.sign_extends = sign_extends;
  operand.is_modified = negates || takes_magnitude || sign_extends;
  return operand;
}

}  // namespace ulpgate::emulator
