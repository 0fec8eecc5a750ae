// The functions that formulas may call, beyond or in place of those that are computed directly.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ulpgate::references::formula {

// The screen computes fewer functions directly than the truth does.
enum class FormulaUse : std::uint8_t { truth, screen };

// The texts are formulas in x, y and z. In them `none` has no value, and `_f` is f computed directly, unless
// `_f` has a definition of its own. `_damped(a, b)` is a * b, but is 0 where a is infinite and b is 0.
struct Definition {
  std::string_view name;
  int arity;
  std::string_view text;
  std::string_view for_screen{};
};

std::span<const Definition> definitions();

}  // namespace ulpgate::references::formula
