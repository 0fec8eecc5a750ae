// Every case, on whatever platform.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/case.hpp"

namespace ulpgate::suites {

const std::vector<harness::Case>& catalogue();

// All of them where there are no globs. Throws BadInput for a glob that matches no case.
std::vector<const harness::Case*> select(const std::vector<std::string>& globs);

// Throws BadInput.
const harness::Case& case_named(std::string_view id);

}  // namespace ulpgate::suites
