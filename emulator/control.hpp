// What the harness asks of the emulator. A backend's modules know nothing of this: they see only HIP's
// runtime, which the emulator's library stands in for once it is loaded with RTLD_GLOBAL.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ulpgate::emulator {

// AMD documents only the largest error of v_exp, v_log, v_rcp, v_rsq, v_sqrt, v_sin and v_cos, and not their
// bits. A model is one way to stay within that error.
enum class Model : std::uint8_t {
  nearest,    // correctly rounded
  down,       // toward minus infinity
  up,         // toward plus infinity
  scattered,  // down or up, by a hash of the argument
};
constexpr std::array<std::string_view, 4> model_names{"nearest", "down", "up", "scattered"};

constexpr std::array<std::string_view, 2> targets{"gfx90a", "gfx942"};

// The texts that these return last until the next call of the same function.
struct Control {
  // Comes before any module is loaded. `target` is one of `targets`, or empty for the first of them that each
  // module was built for. Returns why the emulator cannot run on this machine, or null.
  const char* (*start)(const char* target);
  // The GPU that the latest module is run as. Empty if that has code for none that may be emulated.
  const char* (*target)();
  void (*set_model)(Model model);
  // The instructions with modelled bits that ran since the last call, with spaces between them.
  const char* (*take_approximations)();
  // The first thing that went wrong since the last call, or null. A module may have ignored the error code.
  const char* (*take_fault)();
  // A function to bind in place of one of HIP's that the emulator lacks. Calling it is a fault that names it.
  void* (*stand_in_for)(const char* name);
};

// The library's path in an installation, and its symbol of type `const Control`.
constexpr const char* library_path = "emulator/libulpgate_emulator.so";
constexpr const char* control_symbol = "ulpgate_emulator_control";

}  // namespace ulpgate::emulator
