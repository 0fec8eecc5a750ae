#include "emulator/program.hpp"

#include <llvm-c/Disassembler.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "emulator/assembly.hpp"
#include "emulator/fault.hpp"

// LLVM's header declares these only together with every other processor's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUDisassembler();
// NOLINTEND(readability-identifier-naming)

namespace ulpgate::emulator {
namespace {

std::vector<Instruction> disassemble(std::span<const std::byte> code, const std::string& target) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
  });
  const std::unique_ptr<void, void (*)(void*)> disassembler(
      LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", target.c_str(), nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  std::vector<Instruction> instructions;
  while (code.size() >= sizeof(u32)) {
    const auto address = reinterpret_cast<u64>(code.data());
    u32 word = 0;
    std::memcpy(&word, code.data(), sizeof word);
    std::array<char, 256> text{};
    const std::size_t size = LLVMDisasmInstruction(disassembler.get(), reinterpret_cast<u8*>(address),
                                                   code.size(), address, text.data(), text.size());
    instructions.push_back(size != 0 ? parse_instruction(text.data(), word)
                                     : faulting_instruction(".long " + std::to_string(word),
                                                            "LLVM knows no such instruction of " + target));
    instructions.back().address = address;
    code = code.subspan(std::max(size, sizeof word));
  }
  instructions.push_back(faulting_instruction("the function's end", "the kernel ran past its code"));
  instructions.back().address = reinterpret_cast<u64>(code.data());
  return instructions;
}

const Instruction* find_instruction(const std::vector<Instruction>& instructions, u64 address) {
  const auto found = std::ranges::lower_bound(instructions, address, {}, &Instruction::address);
  return found != instructions.end() && found->address == address ? &*found : nullptr;
}

void link_branches(std::vector<Instruction>& instructions) {
  for (Instruction& each : instructions) {
    if (!each.text.starts_with("s_branch") && !each.text.starts_with("s_cbranch")) continue;
    // The distance is in words, from the next instruction.
    each.target =
        find_instruction(instructions, each.address + 4 + i64{4} * static_cast<i16>(each.immediate));
    if (each.target == nullptr) each.target = &instructions.back();
  }
}

// An atomic operation makes a result depend on the order of the groups, unless it is of integers, is no
// exchange, and returns nothing.
bool depends_on_order(const Instruction& instruction) {
  const auto has = [&](const char* part) { return instruction.text.find(part) != std::string::npos; };
  const bool is_floating = has("_f16") || has("_f32") || has("_f64");
  return has("_atomic_") &&
         (is_floating || has("swap") || instruction.operands[0].kind != Operand::Kind::off);
}

Fault stray_jump() { return Fault("the kernel jumped to an address that holds no instruction"); }

}  // namespace

void Program::add_function(std::span<const std::byte> code) {
  functions_[reinterpret_cast<u64>(code.data()) + code.size()].code = code;
}

const Program::Function& Program::function_at(u64 address) const {
  const auto found = functions_.upper_bound(address);
  if (found == functions_.end() || address < reinterpret_cast<u64>(found->second.code.data()))
    throw stray_jump();
  Function& function = found->second;
  std::call_once(function.decoded, [&] {
    function.instructions = disassemble(function.code, target_);
    link_branches(function.instructions);
    function.depends_on_order = std::ranges::any_of(function.instructions, depends_on_order);
    function.calls = std::ranges::any_of(
        function.instructions, [](const Instruction& each) { return each.text.starts_with("s_swappc"); });
  });
  return function;
}

bool Program::may_depend_on_order(u64 address) const {
  const Function& function = function_at(address);
  if (function.depends_on_order || !function.calls) return function.depends_on_order;
  // Which function a call reaches is known only when it runs.
  return std::ranges::any_of(functions_,
                             [&](const auto& each) { return function_at(each.first - 1).depends_on_order; });
}

const Instruction& Program::instruction_at(u64 address) const {
  const Instruction* found = find_instruction(function_at(address).instructions, address);
  if (found == nullptr) throw stray_jump();
  return *found;
}

}  // namespace ulpgate::emulator
