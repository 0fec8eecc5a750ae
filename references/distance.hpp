// The distance from a function's true value to a number that agrees with it in all the 106 bits of an Exact.
#pragma once

#include <optional>

#include "references/functions.hpp"

namespace ulpgate::references {

// |f(arguments) - number|. None if it cannot be found. This is slow, so it is for where a verdict needs it.
std::optional<double> distance_from(const Function& function, const Question& question, double number);

}  // namespace ulpgate::references
