// A code object, loaded into the device's memory. It is an ELF file, described by LLVM's "User Guide for
// AMDGPU Backend".
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "emulator/memory.hpp"
#include "emulator/program.hpp"

namespace ulpgate::emulator {

// How a kernel wants its waves to start, as the code object stores it.
struct KernelDescriptor {
  u32 shared_bytes;
  u32 private_bytes;  // for each lane
  u32 argument_bytes;
  u32 reserved_0;
  i64 entry_offset;  // from the descriptor
  std::array<u32, 5> reserved_1;
  u32 resources_3;
  u32 resources_1;
  u32 resources_2;
  u16 properties;
  u16 preloaded_arguments;
  u32 reserved_2;
};
static_assert(sizeof(KernelDescriptor) == 64);

struct KernelArgument {
  std::string kind;  // those that the runtime fills in begin with "hidden_"
  u32 offset = 0;
  u32 size = 0;
};

struct Kernel {
  const Program* program = nullptr;
  const KernelDescriptor* descriptor = nullptr;
  std::vector<KernelArgument> arguments;
  u32 argument_bytes = 0;
  u32 most_threads = 0;  // of a group
};

class CodeObject {
 public:
  // These three throw Fault.
  CodeObject(std::span<const std::byte> file, const std::string& target, Memory& memory);
  const Kernel& kernel(const std::string& name) const;
  std::span<std::byte> variable(const std::string& name) const;

 private:
  Program program_;
  std::map<std::string, std::span<std::byte>> variables_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace ulpgate::emulator
