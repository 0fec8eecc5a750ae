// What accounts for each flag of Eigen's packet traits.
#pragma once

#include <vector>

#include "harness/packet/coverage.hpp"

namespace ulpgate::suites::packet {

std::vector<harness::packet::Cover> covers();
std::vector<harness::packet::Gap> gaps();

}  // namespace ulpgate::suites::packet
