// A module of `ulpgate build --library` says which of the user's libraries each function was to come from.
#pragma once

#include <map>
#include <string>

#include "reports/report.hpp"

namespace ulpgate::harness {

// Adds those libraries to a description whose `functions` are filled in. Throws Unavailable if a function has
// come from another file: where a shared library has lost one since the build, the dynamic linker takes the
// system's without a word.
void record_own_functions(const std::map<std::string, std::string>& facts,
                          reports::BackendDescription& description);

}  // namespace ulpgate::harness
