// The names that C's math library has for the functions of the catalogue.
#pragma once

#include <string>
#include <vector>

#include "harness/build/own_libraries.hpp"

namespace ulpgate::suites {

// "expf" for elementwise/libm/exp/f32 or elementwise/eigen/exp/f32/scalar, and "cexp" for exp/c128. It is
// empty for an operator, a conversion, and a type that C's library does not have.
std::string c_name_of(const std::string& case_id);

// One for each case of libm that has such a name.
std::vector<harness::StandardFunction> standard_functions();

}  // namespace ulpgate::suites
