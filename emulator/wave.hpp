// A wave: 64 threads of a kernel, called lanes, which execute each instruction together.
#pragma once

#include <cstring>
#include <span>

#include "emulator/control.hpp"
#include "emulator/instruction.hpp"
#include "emulator/memory.hpp"

namespace ulpgate::emulator {

constexpr int lane_count = 64;
constexpr u64 all_lanes = ~u64{0};

template <class T>
struct alignas(64) Lanes : std::array<T, lane_count> {};

// The MODE register.
struct Mode {
  static constexpr u32 rounding_bits = 0xf;
  static constexpr u32 clamps_nan_to_zero = 1 << 8;  // DX10_CLAMP
  static constexpr u32 ieee = 1 << 9;
  static constexpr u32 saturates_f16 = 1 << 23;      // FP16_OVFL
  static constexpr u32 indexes_registers = 1 << 27;  // GPR_IDX_EN

  u32 bits = 0xf0 | clamps_nan_to_zero | ieee;

  bool has(u32 flag) const { return (bits & flag) != 0; }
  // f32 has fields of its own, and f64 and f16 share theirs.
  u32 rounding(bool of_f32) const { return bits >> (of_f32 ? 0 : 2) & 3; }
  bool flushes_inputs(bool of_f32) const { return !has(of_f32 ? 1 << 4 : 1 << 6); }
  bool never_flushes() const { return (bits & 0xf0) == 0xf0; }
  bool flushes_outputs(bool of_f32) const { return !has(of_f32 ? 1 << 5 : 1 << 7); }
};

// A kernel that prints, asserts or allocates calls on the host through buffers, which get this address.
constexpr u64 host_services_address = u64{3} << 48;

// The last word of the descriptor through which gfx90a reaches private memory. Its bit gives each lane a
// part.
constexpr u32 private_buffer_format = 1 << 23;

class Program;

struct Wave {
  enum class State : u8 { running, sleeping, at_barrier, ended };

  const Instruction* next = nullptr;
  State state = State::running;
  bool scc = false;
  Mode mode;
  Model model = Model::nearest;
  u32 approximations = 0;  // a bit for each of `approximation_names` that has run
  const Program* program = nullptr;
  const Blocks* blocks = nullptr;
  const Block* arguments = nullptr;  // the kernel's, with the description of the launch
  std::span<std::byte> shared_memory;
  std::span<std::byte> private_memory;  // of each lane in turn
  std::array<u32, scalar_register_count> scalars{};
  std::array<Lanes<u32>, vector_register_count> vectors{};

  u64 pair(int index) const {
    u64 value = 0;
    std::memcpy(&value, &scalars[index], sizeof value);
    return value;
  }
  void set_pair(int index, u64 value) { std::memcpy(&scalars[index], &value, sizeof value); }
  // A bit for each lane that is active.
  u64 exec() const { return pair(exec_register); }
  void set_mode(u32 bits);

  // Executes until the state changes, or for `most` instructions, and returns how many. Throws Fault.
  u64 run(u64 most);
};

}  // namespace ulpgate::emulator
