#include "references/conversions.hpp"

#include <algorithm>
#include <cmath>

#include "references/big.hpp"

namespace ulpgate::references {
namespace {

Truth same_value(const Question& question) {
  if (question.rest_of_first == 0) return exactly(question.arguments[0]);
  Big sum(exact_bits, question.arguments[0]);
  const int ternary = mpfr_add_d(sum, sum, question.rest_of_first, MPFR_RNDZ);
  return from_truncated(sum, ternary);
}

template <Type type, bool saturating>
Truth to_fp8(const Question& question) {
  constexpr Format format = format_of(type);
  const double x = question.arguments[0];
  if (is_nan(x)) return exactly(x);
  const double largest = decode(format, format.max_finite());
  const double rounded = decode(format, round_to(format, saturating ? std::clamp(x, -largest, largest) : x));
  return exactly(is_nan(rounded) ? not_a_number : rounded);
}

// AMD's FNUZ ("finite, NaN, unsigned zero") formats have the fields of `type`, and a bias that is one more.
// Every encoding is a number but that of -0, which is the NaN. So their values are half those of a format
// that has only numbers.
template <Type type, bool saturating>
Truth to_fp8_fnuz(const Question& question) {
  constexpr Format doubled{format_of(type).precision, format_of(type).exponent_bits, TopBinade::numbers};
  const double x = question.arguments[0];
  const double largest = decode(doubled, doubled.max_finite()) / 2;
  // The largest number is odd, so the tie above it overflows too.
  const double tie = (largest + power_of_two(doubled.emax())) / 2;
  if (is_nan(x) || (!saturating && magnitude(x) >= tie)) return exactly(not_a_number);
  return exactly(decode(doubled, round_to(doubled, 2 * std::clamp(x, -largest, largest))) / 2 + 0.0);
}

// Out of range C leaves the result open, and so do the budgets. This is what GPUs make of it.
template <int bits, bool is_signed>
Truth to_integer(const Question& question) {
  const double x = question.arguments[0];
  const double end = power_of_two(is_signed ? bits - 1 : bits);
  return exactly(is_nan(x) ? 0 : std::trunc(std::clamp(x, is_signed ? -end : 0, end)) + 0.0);
}

constexpr Function real(std::string_view name, Type result) {
  return {.name = name, .arity = 1, .evaluate = same_value, .result = result};
}

template <Type type, bool saturating>
constexpr Function fp8(std::string_view name) {
  return {.name = name, .arity = 1, .evaluate = to_fp8<type, saturating>, .result = Type::f16};
}

template <Type type, bool saturating>
constexpr Function fnuz(std::string_view name) {
  return {.name = name, .arity = 1, .evaluate = to_fp8_fnuz<type, saturating>, .result = Type::f16};
}

template <int bits, bool is_signed>
constexpr Function integer(std::string_view name) {
  return {.name = name, .arity = 1, .evaluate = to_integer<bits, is_signed>, .widens_result = true};
}

constexpr std::array conversion_table{
    real("to_f16", Type::f16),
    real("to_bf16", Type::bf16),
    real("to_f32", Type::f32),
    real("to_f64", Type::f64),
    fp8<Type::e4m3, false>("to_e4m3"),
    fp8<Type::e4m3, true>("to_e4m3_saturating"),
    fp8<Type::e5m2, false>("to_e5m2"),
    fp8<Type::e5m2, true>("to_e5m2_saturating"),
    fnuz<Type::e4m3, false>("to_e4m3fnuz"),
    fnuz<Type::e4m3, true>("to_e4m3fnuz_saturating"),
    fnuz<Type::e5m2, false>("to_e5m2fnuz"),
    fnuz<Type::e5m2, true>("to_e5m2fnuz_saturating"),
    integer<8, true>("to_i8"),
    integer<16, true>("to_i16"),
    integer<32, true>("to_i32"),
    integer<32, false>("to_u32"),
    integer<64, true>("to_i64"),
};

}  // namespace

std::span<const Function> conversions() { return conversion_table; }

}  // namespace ulpgate::references
