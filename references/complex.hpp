// Truth for complex functions: MPC and Arb's balls, and what C's Annex G leaves open.
#pragma once

#include <array>
#include <string_view>

#include "numbers/exact.hpp"
#include "numbers/signature.hpp"

namespace ulpgate::references {

constexpr std::array<std::string_view, 2> complex_type_names{"c64", "c128"};
constexpr std::array<Type, 2> complex_part_types{Type::f32, Type::f64};

using Parts = std::array<double, max_arity>;

struct ComplexTruth {
  std::array<Exact, 2> parts{};
  std::array<bool, 2> any_sign{};  // of a zero, an infinity, or a part that may be NaN
  // Annex G asks of a product or a quotient only that it be "an infinity": infinite in one part, whatever the
  // other.
  bool any_infinity = false;
  bool any_nan = false;
  bool may_lose_phase =
      false;  // C lets a power be exp(y log x), whose angle has no digits left once it overflows
  // Where C11 has a NaN, and C17 a number.
  std::array<bool, 2> may_be_nan{};
  bool is_unspecified = false;  // C says nothing of the result
};

struct ComplexFunction {
  std::string_view name;
  int arity;
  ComplexTruth (*evaluate)(const Parts&);
  int result_parts = 2;

  // With each part as an argument.
  Signature signature(Type part) const { return {part, 2 * arity, {part, part, part, part}}; }
  ComplexTruth truth_at(Type part, const Point& point) const;
};

bool is_complex_type(std::string_view name);

// Throws BadInput for an unknown name.
const ComplexFunction& complex_function_named(std::string_view name);

}  // namespace ulpgate::references
