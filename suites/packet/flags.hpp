// What accounts for each flag of Eigen's packet traits.
#pragma once

#include <vector>

#include "harness/packet/coverage.hpp"

namespace ulpgate::suites::packet {

std::vector<harness::packet::TestedFlag> covers();
std::vector<harness::packet::UntestedFlag> gaps();

}  // namespace ulpgate::suites::packet
