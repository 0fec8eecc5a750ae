// C's functions that have two results. Each result is a function of its own, and is judged alone.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "references/functions.hpp"

namespace ulpgate::references {

struct NamedResult {
  std::string_view name;      // the variant in its case's id
  std::string_view function;  // its reference
};

struct SeveralResults {
  std::string_view name;
  std::array<NamedResult, 2> results;  // in C's order: what it returns, then what it stores
  Domain domain{};
};

inline constexpr auto functions_with_several_results = std::to_array<SeveralResults>({
    {"sincos", {{{"sin", "sin"}, {"cos", "cos"}}}},
    {"sincospi", {{{"sin", "sinpi"}, {"cos", "cospi"}}}, {-4, 4}},
    {"frexp", {{{"fraction", "frexp_fraction"}, {"exponent", "frexp_exponent"}}}},
    {"modf", {{{"fraction", "modf_fraction"}, {"integral", "trunc"}}}},
    {"remquo", {{{"remainder", "remainder"}, {"quotient", "remquo_quotient"}}}},
});

// Null for any other name.
inline const SeveralResults* find_several_results(std::string_view name) {
  const auto* found = std::ranges::find(functions_with_several_results, name, &SeveralResults::name);
  return found == functions_with_several_results.end() ? nullptr : found;
}

}  // namespace ulpgate::references
