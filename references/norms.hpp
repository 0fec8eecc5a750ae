// The length of a vector of up to four numbers, and its reciprocal. Unused arguments are zero.
#pragma once

#include "references/big.hpp"
#include "references/functions.hpp"

namespace ulpgate::references {

Truth vector_length(const Question& question);
Truth reciprocal_vector_length(const Question& question);

}  // namespace ulpgate::references
