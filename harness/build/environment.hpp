// What a build can depend on besides files.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::harness {

// The environment that the build tools are given, as NAME=VALUE in order.
std::vector<std::string> build_environment();

// A digest of that environment, the processor and this program. It holds no variable's value, since some
// are secrets.
std::string digest_of_build_environment();

}  // namespace ulpgate::harness
