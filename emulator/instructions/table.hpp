// The instructions that the emulator has, by their mnemonics.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

// What the parser must know of an opcode.
enum Trait : u16 {
  ignores_operands = 1 << 0,
  reads_destination = 1 << 1,     // as its last source
  may_omit_destination = 1 << 2,  // as an atomic does whose result is not wanted
  writes_carry = 1 << 3,          // so it has two destinations
  may_clamp = 1 << 4,
  may_scale = 1 << 5,
  selects_halves = 1 << 6,    // of its sources, by op_sel
  keeps_other_half = 1 << 7,  // of its destination too; most 16-bit instructions clear the upper half
  is_packed = 1 << 8,
  mixes_types = 1 << 9,
  has_offset = 1 << 10,
  negates_elements = 1 << 11,  // of a pair, by neg_lo and neg_hi
};

struct Opcode {
  Handler run = nullptr;
  int operand_count = 0;
  unsigned traits = 0;
  RoundingField rounding = RoundingField::none;
  // Rearranges a parsed instruction, so that one handler can serve several forms. May throw Fault.
  void (*prepare)(Instruction&) = nullptr;

  bool has(unsigned any_of) const { return (traits & any_of) != 0; }
  Opcode with(unsigned more) const { return {run, operand_count, traits | more, rounding, prepare}; }
  Opcode rounding_by(RoundingField field) const { return {run, operand_count, traits, field, prepare}; }
  Opcode prepared_by(void (*function)(Instruction&)) const {
    return {run, operand_count, traits, rounding, function};
  }
};

using Opcodes = std::map<std::string, Opcode, std::less<>>;
const Opcodes& opcodes();

// Each is in the file of its name.
void add_approximate(Opcodes& table);
void add_arithmetic(Opcodes& table);
void add_comparisons(Opcodes& table);
void add_conversions(Opcodes& table);
void add_division(Opcodes& table);
void add_dot_products(Opcodes& table);
void add_flow(Opcodes& table);
void add_integer(Opcodes& table);
void add_loads_and_stores(Opcodes& table);
void add_packed(Opcodes& table);
void add_scalar(Opcodes& table);
void add_shuffles(Opcodes& table);

}  // namespace ulpgate::emulator
