// Parses JSON that a user hands us, in a time that grows only with its length.
#pragma once

#include <cstddef>
#include <string>

#include "budgets/json.hpp"

namespace ulpgate::budgets {

// Throws Json::exception for bad syntax. Throws BadInput for a key that is given twice, and for nesting past
// `deepest`, since copying a value takes stack for each level.
Json parse_json(const std::string& text, std::size_t deepest);

}  // namespace ulpgate::budgets
