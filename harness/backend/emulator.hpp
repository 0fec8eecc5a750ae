// The emulator of AMD's GPUs, which stands in for HIP's runtime in a worker. docs/emulator.md describes it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "emulator/control.hpp"

namespace ulpgate::harness {

// What --emulate asks for: one of `emulator::targets`, or an empty name for the first of them that the
// backend was built for. None for real hardware.
using Emulation = std::optional<std::string>;

// The only platform whose code the emulator runs.
constexpr const char* emulated_platform = "hip";

// Loads and starts the emulator. This must come before any module of HIP is loaded, and holds for the rest of
// the process. Throws Unavailable.
const emulator::Control& start_emulator(const std::string& target);

// These run none of a module's code, so they also work where its runtime or its GPU is missing.
bool is_linked_with_hip(const std::filesystem::path& module);
// Whether the folder has modules, and none of them is HIP's.
bool is_for_another_platform(const std::filesystem::path& folder);

}  // namespace ulpgate::harness
