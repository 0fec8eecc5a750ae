// The registers and memory that a row speaks of.
#pragma once

#include <string>

#include "emulator/wave.hpp"

namespace ulpgate::emulator {

struct RowState {
  static constexpr std::size_t global_bytes = 2048;
  static constexpr std::size_t shared_bytes = 2048;
  static constexpr std::size_t private_bytes = 64;  // of each lane

  // All is junk, and all lanes are active.
  RowState();

  // Does a row's assignments, in those lanes. The word `global` stands for `global_address`.
  void assign(const std::string& assignments, u64 lanes, u64 global_address);
  // Describes the first one. Empty if there is none.
  std::string difference_from(const RowState& expected) const;

  Wave wave;
  std::vector<std::byte> global_memory;
  std::vector<std::byte> shared_memory;
  std::vector<std::byte> private_memory;
};

}  // namespace ulpgate::emulator
