#include "emulator/wave.hpp"

#include <cfenv>

#include "emulator/fault.hpp"

namespace ulpgate::emulator {
namespace {

// After s_set_gpr_idx_on, M0 holds a number to add to some operands' registers, and a bit for each of them.
Instruction with_indexed_registers(const Wave& wave, Instruction instruction) {
  if (!instruction.text.starts_with("v_")) return instruction;
  if (!instruction.text.starts_with("v_mov_b32_e"))
    throw lack_of("indexed registers for anything but v_mov_b32");
  const u32 m0 = wave.scalars[m0_register];
  for (const auto& [position, bit] : {std::pair(0, 15), std::pair(1, 12)}) {
    Operand& operand = instruction.operands[position];
    if (operand.kind != Operand::Kind::vector || (m0 >> bit & 1) == 0) continue;
    operand.index += m0 & 0xff;
    if (operand.index >= first_accumulation_register) throw Fault("an indexed register is out of range");
  }
  return instruction;
}

// The handlers compute with the host's arithmetic, so the host's rounding mode makes them round as the wave's
// does.
void run_with_rounding(Wave& wave, const Instruction& instruction) {
  if (instruction.rounding == RoundingField::none) return instruction.run(wave, instruction);
  if (instruction.rounding == RoundingField::both && wave.mode.rounding(true) != wave.mode.rounding(false))
    throw lack_of("this instruction where f32 has another rounding mode than f16 and f64");
  constexpr std::array host_modes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  std::fesetround(host_modes[wave.mode.rounding(instruction.rounding == RoundingField::f32)]);
  instruction.run(wave, instruction);
  std::fesetround(FE_TONEAREST);
}

}  // namespace

void Wave::set_mode(u32 bits) {
  if ((bits & Mode::saturates_f16) != 0) throw lack_of("the mode FP16_OVFL");
  mode.bits = bits;
}

u64 Wave::run(u64 most) {
  u64 count = 0;
  const Instruction* current = nullptr;
  try {
    for (; count < most && state == State::running; ++count) {
      current = next++;
      if (!mode.has(Mode::rounding_bits | Mode::indexes_registers)) [[likely]] {
        current->run(*this, *current);
      } else if (mode.has(Mode::indexes_registers)) {
        run_with_rounding(*this, with_indexed_registers(*this, *current));
      } else {
        run_with_rounding(*this, *current);
      }
    }
  } catch (const Fault& fault) {
    std::fesetround(FE_TONEAREST);
    throw Fault(std::string(fault.what()) + ", at `" + current->text + "`");
  }
  return count;
}

}  // namespace ulpgate::emulator
