// Machine code for the tests, made by LLVM's own assembler and compiler.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::emulator {

using Code = std::vector<std::byte>;

// Each text becomes a function that ends with s_endpgm. A semicolon may separate its instructions.
std::vector<Code> assemble(std::string_view target, const std::vector<std::string>& texts);
// The instructions that LLVM compiles a function of its intermediate language to, without the return.
std::string compile(std::string_view target, const std::string& function);

}  // namespace ulpgate::emulator
