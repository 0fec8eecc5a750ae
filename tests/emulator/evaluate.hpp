// Runs a few instructions as a function of many arguments.
#pragma once

#include "emulator/wave.hpp"
#include "tests/emulator/llvm_programs.hpp"

namespace ulpgate::emulator {

using Arguments = std::array<u64, 3>;

// The arguments are put into v[2:3], v[4:5] and v[6:7], and the result is taken from v[0:1].
std::vector<u64> evaluate(std::string_view target, const Code& code, const std::vector<Arguments>& arguments,
                          Mode mode = {}, Model model = Model::nearest);

}  // namespace ulpgate::emulator
