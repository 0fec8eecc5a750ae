// From the text that LLVM's disassembler prints to an instruction. LLVM's tables of operands are private and
// change with each release, but the assembly language is documented and stable.
#pragma once

#include <string_view>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

// `first_word` is the beginning of the encoding. Whatever is not understood, down to a single modifier, gives
// an instruction that throws a Fault when it runs, so code that is never reached does no harm.
Instruction parse_instruction(std::string_view text, u32 first_word);
Instruction faulting_instruction(std::string text, std::string lack);

}  // namespace ulpgate::emulator
