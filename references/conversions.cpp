#include "references/conversions.hpp"

#include <algorithm>
#include <cmath>

#include "numbers/names.hpp"
#include "references/big.hpp"

namespace ulpgate::references {
namespace {

Truth same_value(const Question& question) {
  if (question.rest_of_first == 0) return exactly(question.arguments[0]);
  Big sum(exact_bits, question.arguments[0]);
  const int ternary = mpfr_add_d(sum, sum, question.rest_of_first, MPFR_RNDZ);
  return from_truncated(sum, ternary);
}

// A format with no sign takes the argument's size, and its least number for zero, as CUDA and PyTorch do.
template <Type type, bool saturating>
Truth to_narrow(const Question& question) {
  constexpr Format format = format_of(type);
  double x = question.arguments[0];
  if (is_nan(x)) return exactly(not_a_number);
  if (!format.has_sign()) x = std::max(magnitude(x), decode(format, 0));
  const double largest = decode(format, format.max_finite());
  if (saturating) x = std::clamp(x, -largest, largest);
  // Unlike IEEE 754's formats, these overflow under rounding toward zero too.
  if (magnitude(x) >= power_of_two(format.emax() + 1)) x *= inf;
  const double rounded = decode(format, round_to(format, x, question.rounding));
  return exactly(is_nan(rounded) ? not_a_number : rounded);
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

template <Type type, bool saturating = false>
constexpr Function narrow(std::string_view name, Type result = type) {
  return {.name = name,
          .arity = 1,
          .evaluate = to_narrow<type, saturating>,
          .conventions = {.narrow_format = format_of(type)},
          .result = result};
}

// Every byte is some fp8, so none could show that an output was never written. An f16 has room for that.
template <Type type, bool saturating>
constexpr Function fp8(std::string_view name) {
  return narrow<type, saturating>(name, Type::f16);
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
    fp8<Type::e4m3fnuz, false>("to_e4m3fnuz"),
    fp8<Type::e4m3fnuz, true>("to_e4m3fnuz_saturating"),
    fp8<Type::e5m2fnuz, false>("to_e5m2fnuz"),
    fp8<Type::e5m2fnuz, true>("to_e5m2fnuz_saturating"),
    narrow<Type::e2m3>("to_e2m3"),
    narrow<Type::e3m2>("to_e3m2"),
    narrow<Type::e2m1>("to_e2m1"),
    narrow<Type::e8m0>("to_e8m0"),
    narrow<Type::e8m0, true>("to_e8m0_saturating"),
    integer<8, true>("to_i8"),
    integer<16, true>("to_i16"),
    integer<32, true>("to_i32"),
    integer<32, false>("to_u32"),
    integer<64, true>("to_i64"),
};

}  // namespace

std::span<const Function> conversions() { return conversion_table; }

std::string_view converted_type(const Function& function) {
  if (!function.result && !function.widens_result) return {};
  const std::string_view rest = function.name.substr(std::string_view("to_").size());
  return rest.substr(0, rest.find('_'));
}

std::optional<Type> narrow_type_of(const Function& function) {
  if (!function.gives_narrow_values()) return std::nullopt;
  return static_cast<Type>(std::ranges::find(type_names, converted_type(function)) - type_names.begin());
}

bool may_give(const Function& function, Type result) {
  if (!function.result || result == *function.result) return true;
  if (!function.gives_narrow_values() || is_integer(result)) return false;
  if (is_narrow(result)) return result == narrow_type_of(function);
  const Format narrow = function.conventions.narrow_format;
  return narrow.emax() <= format_of(result).emax();
}

}  // namespace ulpgate::references
