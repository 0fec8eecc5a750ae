// Compiles a formula for the screen.
#pragma once

#include <optional>
#include <string_view>

#include "references/functions.hpp"
#include "screens/formula/program.hpp"

namespace ulpgate::references::formula {

// None if the formula calls a function that the screen lacks, or is too long for it.
std::optional<screen::Program> compile(std::string_view text, Type argument);

// For a conversion of f32 to a narrow type. Unlike a formula, it states the sign of its zeros.
screen::Program compile_conversion(const Function& function, Rounding rounding);

}  // namespace ulpgate::references::formula
