// Checks a true value that our own series computed against Boost.Math's value, the second opinion.
#pragma once

#include <stdexcept>

#include "references/functions.hpp"

namespace ulpgate::references {

// One of the two is wrong, so no verdict may rest on this input. The message gives the input and both values.
struct ReferencesDisagree : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class SecondOpinion : std::uint8_t { none, agrees };

// Compares `truth_at` with Boost.Math, to 104 bits. There is no opinion if either has no value there, or if
// the function is a formula. Throws ReferencesDisagree.
SecondOpinion cross_check(const Function& function, const Signature& signature, const Point& point);

}  // namespace ulpgate::references
