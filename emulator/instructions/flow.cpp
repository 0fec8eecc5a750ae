// Branches, calls, barriers, and the wave's mode.
#include "emulator/fault.hpp"
#include "emulator/instructions/operands.hpp"
#include "emulator/instructions/table.hpp"
#include "emulator/program.hpp"

namespace ulpgate::emulator {
namespace {

Opcode without_operands(Handler run) { return {run, 0, ignores_operands}; }

template <class Condition>
Opcode branch_if(Condition /*condition*/) {
  return without_operands([](Wave& wave, const Instruction& instruction) {
    if (Condition{}(wave)) wave.next = instruction.target;
  });
}

template <Wave::State state>
Opcode entering() {
  return without_operands([](Wave& wave, const Instruction& /*instruction*/) { wave.state = state; });
}

// What s_getreg and s_setreg name: some bits of one of the hardware's registers.
struct HardwareField {
  static constexpr int mode = 1;
  static constexpr int apertures = 15;

  explicit HardwareField(u16 immediate)
      : id(immediate & 63), shift(immediate >> 6 & 31), mask(~0U >> (31 - (immediate >> 11)) << shift) {}

  int id;
  int shift;
  u32 mask;
};

void get_register(Wave& wave, const Instruction& instruction) {
  const HardwareField field(instruction.immediate);
  if (field.id != HardwareField::mode && field.id != HardwareField::apertures)
    throw lack_of("this hardware register");
  constexpr u32 apertures = shared_aperture >> 32 | private_aperture >> 48;
  const u32 bits = field.id == HardwareField::mode ? wave.mode.bits : apertures;
  write_scalar(wave, instruction.operands[0], (bits & field.mask) >> field.shift);
}

void set_register(Wave& wave, const Instruction& instruction) {
  const HardwareField field(instruction.immediate);
  if (field.id != HardwareField::mode) throw lack_of("this hardware register");
  const u32 value = read_scalar<u32>(wave, instruction.operands[1]) << field.shift;
  // The rest of the bits turn on traps, or make the wave skip its vector instructions.
  constexpr u32 known = 0x3ff | Mode::saturates_f16 | Mode::indexes_registers;
  if ((value & field.mask & ~known) != 0) throw lack_of("these bits of the mode");
  wave.set_mode((wave.mode.bits & ~field.mask) | (value & field.mask));
}

void start_indexing(Wave& wave, const Instruction& instruction) {
  const u32 index = read_scalar<u32>(wave, instruction.operands[0]) & 0xff;
  const u32 indexed_operands = instruction.immediate >> 8 & 15;
  u32& m0 = wave.scalars[m0_register];
  m0 = (m0 & ~0xf0ffU) | indexed_operands << 12 | index;
  wave.mode.bits |= Mode::indexes_registers;
}

void jump(Wave& wave, const Operand& address) {
  wave.next = &wave.program->instruction_at(read_scalar<u64>(wave, address));
}

}  // namespace

void add_flow(Opcodes& table) {
  // Every instruction here finishes before the next begins, and there are no caches.
  for (const char* name :
       {"s_nop", "v_nop", "s_waitcnt", "s_setprio", "s_dcache_inv", "s_dcache_wb", "buffer_wbinvl1",
        "buffer_wbinvl1_vol", "buffer_wbl2", "buffer_invl2", "buffer_inv"})
    table[name] = without_operands([](Wave& /*wave*/, const Instruction& /*instruction*/) {});

  table["s_endpgm"] = entering<Wave::State::ended>();
  table["s_barrier"] = entering<Wave::State::at_barrier>();
  table["s_sleep"] = entering<Wave::State::sleeping>();
  table["s_trap"] = without_operands(
      [](Wave& /*wave*/, const Instruction& /*instruction*/) { throw Fault("the kernel trapped"); });

  table["s_branch"] = branch_if([](const Wave& /*wave*/) { return true; });
  table["s_cbranch_scc0"] = branch_if([](const Wave& wave) { return !wave.scc; });
  table["s_cbranch_scc1"] = branch_if([](const Wave& wave) { return wave.scc; });
  table["s_cbranch_vccz"] = branch_if([](const Wave& wave) { return wave.pair(vcc_register) == 0; });
  table["s_cbranch_vccnz"] = branch_if([](const Wave& wave) { return wave.pair(vcc_register) != 0; });
  table["s_cbranch_execz"] = branch_if([](const Wave& wave) { return wave.exec() == 0; });
  table["s_cbranch_execnz"] = branch_if([](const Wave& wave) { return wave.exec() != 0; });

  table["s_getpc_b64"] = {[](Wave& wave, const Instruction& instruction) {
                            write_scalar(wave, instruction.operands[0], wave.next->address);
                          },
                          1};
  table["s_setpc_b64"] = {
      [](Wave& wave, const Instruction& instruction) { jump(wave, instruction.operands[0]); }, 1};
  table["s_swappc_b64"] = {[](Wave& wave, const Instruction& instruction) {
                             const u64 return_address = wave.next->address;
                             jump(wave, instruction.operands[1]);
                             write_scalar(wave, instruction.operands[0], return_address);
                           },
                           2};

  table["s_getreg_b32"] = {get_register, 2};
  table["s_setreg_b32"] = table["s_setreg_imm32_b32"] = {set_register, 2};
  table["s_set_gpr_idx_on"] = {start_indexing, 2};
  table["s_set_gpr_idx_off"] = without_operands(
      [](Wave& wave, const Instruction& /*instruction*/) { wave.mode.bits &= ~Mode::indexes_registers; });
}

}  // namespace ulpgate::emulator
