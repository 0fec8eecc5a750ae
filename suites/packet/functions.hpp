// Truth for the lanewise primitives that are not plain C functions.
#pragma once

#include <string_view>

#include "references/functions.hpp"

namespace ulpgate::suites::packet {

// One of those, or else the reference of that name.
const references::Function& function_named(std::string_view name);

}  // namespace ulpgate::suites::packet
