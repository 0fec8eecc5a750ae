// Runs a formula's Program for many inputs at once, as long as they all take the same way through it.
#pragma once

#include <optional>

#include "screens/formula/machine.hpp"

namespace ulpgate::screen::formula {

// `values` holds the registers, and has these two functions:
//
//   bool compute(Instruction)          false if it cannot take the step
//   std::optional<bool> holds(place)   whether a condition is true; none if it cannot tell
//
// Returns the instruction that ends the program, or none if `values` gave up.
template <class Values>
std::optional<Instruction> follow_common_way(const Program& program, int start, Values& values) {
  for (int next = start;;) {
    const Instruction instruction = program.instructions[next++];
    if (instruction.step >= Step::copy) {
      if (!values.compute(instruction)) return std::nullopt;
    } else if (instruction.step == Step::jump_unless) {
      const std::optional<bool> holds = values.holds(instruction.first);
      if (!holds) return std::nullopt;
      if (!*holds) next = instruction.target();
    } else if (instruction.step == Step::jump) {
      next = instruction.target();
    } else {
      return instruction;
    }
  }
}

// As in C, a NaN counts as true.
ULPGATE_DEVICE std::optional<bool> truth_of(const Number& condition) {
  if (!(condition.head == 0)) return true;
  const int sign = sign_of(condition);
  return sign == unknown_sign ? std::nullopt : std::optional(sign != 0);
}

}  // namespace ulpgate::screen::formula
