// What a wave finds in its registers and in the kernel's arguments when it starts. LLVM's "User Guide for
// AMDGPU Backend" lays this down under "Initial Kernel Execution State".
#pragma once

#include "emulator/launch.hpp"
#include "emulator/wave.hpp"

namespace ulpgate::emulator {

class StartState {
 public:
  // Throws Fault.
  StartState(const Kernel& kernel, const Launch& launch);

  const Instruction& entry() const { return *entry_; }
  std::size_t wave_count() const { return thread_ids_.size(); }
  u32 shared_bytes() const { return shared_bytes_; }
  u32 private_bytes() const { return private_bytes_; }

  void fill_with_junk(Wave& wave, u8 junk) const;
  void begin(Wave& wave, u64 group_index, std::size_t wave_index) const;

 private:
  void write_arguments(const Launch& launch);
  void write_dispatch_packet(const Launch& launch);
  void choose_user_registers();

  const Kernel& kernel_;
  const KernelDescriptor& descriptor_;
  Extent groups_;
  u64 threads_;
  u32 shared_bytes_;
  u32 private_bytes_;
  Block arguments_;
  const Instruction* entry_;
  std::vector<u32> user_registers_;
  std::vector<Lanes<u32>> thread_ids_;  // for each wave
};

}  // namespace ulpgate::emulator
