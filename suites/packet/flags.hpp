// For each flag of Eigen's packet traits, the cases that test it, or why none does.
#pragma once

#include <vector>

#include "harness/packet/coverage.hpp"

namespace ulpgate::suites::packet {

std::vector<harness::packet::TestedFlag> tested_flags();
std::vector<harness::packet::UntestedFlag> untested_flags();

}  // namespace ulpgate::suites::packet
