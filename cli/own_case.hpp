// The case that `judge` and `inputs` make of a FUNCTION, a TYPE and --result.
#pragma once

#include "cli/commands.hpp"
#include "harness/case.hpp"

namespace ulpgate::cli {

// Its inputs are those of the catalogue's case for the function and type, if there is one. Throws BadInput.
harness::Case case_of_files(const Options& options);

}  // namespace ulpgate::cli
