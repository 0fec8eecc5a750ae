// The words of AMD's assembly language, as LLVM prints them.
#pragma once

#include <string_view>
#include <vector>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

// Splits at commas and spaces, but not at those within brackets.
std::vector<std::string_view> split_words(std::string_view text);
// These throw Fault for what they do not know.
i64 parse_integer(std::string_view word);
// As in [0,1,1].
std::vector<int> parse_list(std::string_view word);
Operand parse_operand(std::string_view word);

}  // namespace ulpgate::emulator
