// The checks that a command line gives to `check` or `eval`.
#pragma once

#include "cli/commands.hpp"

namespace ulpgate::cli {

// From the file of checks if there is one, or else from --expr and its kin. Throws BadInput.
harness::CheckList checks_of(const Options& options, std::string_view command);

}  // namespace ulpgate::cli
