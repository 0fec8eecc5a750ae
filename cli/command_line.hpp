// From the words on the command line to a command.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace ulpgate::cli {

// Throws BadInput, and whatever the command throws.
ExitStatus dispatch(std::vector<std::string> words);

}  // namespace ulpgate::cli
