// Machine code. Each function is decoded when it is first run.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

class Program {
 public:
  // `target` is one of `targets`.
  explicit Program(std::string target) : target_(std::move(target)) {}

  // The code must outlive the program.
  void add_function(std::span<const std::byte> code);

  // These may be called by several threads, and throw Fault where there is no such code.
  const Instruction& instruction_at(u64 address) const;
  // Whether the results of the kernel there may depend on the order in which its groups run.
  bool may_depend_on_order(u64 address) const;

 private:
  struct Function {
    std::span<const std::byte> code;
    std::once_flag decoded;
    std::vector<Instruction> instructions;
    bool depends_on_order = false;
    bool calls = false;
  };

  const Function& function_at(u64 address) const;

  std::string target_;
  mutable std::map<u64, Function> functions_;  // by the address after the last byte
};

}  // namespace ulpgate::emulator
