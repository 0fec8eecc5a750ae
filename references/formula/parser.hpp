// Reads a formula. docs/check.md gives the language.
#pragma once

#include <cstddef>
#include <string_view>

#include "references/formula/definitions.hpp"
#include "references/formula/tree.hpp"

namespace ulpgate::references::formula {

constexpr std::size_t longest_text = 2000;
constexpr int deepest_nesting = 50;
constexpr int largest_exponent = 2000;  // in a number

// Throws BadInput, naming the column.
Tree parse(std::string_view text, FormulaUse purpose = FormulaUse::truth);

}  // namespace ulpgate::references::formula
