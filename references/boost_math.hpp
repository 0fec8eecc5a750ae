// The values that Boost.Math, computing with MPFR's numbers, gives for the functions that we compute
// ourselves.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "numbers/exact.hpp"
#include "numbers/signature.hpp"

namespace ulpgate::references {

// The names, as `function_named` takes them, of the functions that Boost.Math is asked about.
std::vector<std::string_view> boost_math_functions();

// The result is a finite number. There is none if Boost.Math lacks the function, if it throws, or if the
// arguments are outside the bounds within which it is quick and right. Any thread may call this.
std::optional<Exact> boost_math_value(std::string_view function,
                                      const std::array<double, max_arity>& arguments);

}  // namespace ulpgate::references
