#include "harness/backend/emulator.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "harness/backend/installation.hpp"
#include "harness/backend/libraries.hpp"
#include "harness/backend/module.hpp"

namespace ulpgate::harness {

const emulator::Control& start_emulator(const std::string& target) {
  const std::filesystem::path path = installed(emulator::library_path);
  if (!std::filesystem::exists(path))
    throw Unavailable(fmt::format("the emulator is not part of this build: {} is missing", path.string()),
                      false);
  // Global, so that every module finds HIP's functions in it.
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* symbol = library == nullptr ? nullptr : dlsym(library, emulator::control_symbol);
  if (symbol == nullptr) throw Unavailable(fmt::format("the emulator does not load: {}", dlerror()), false);
  const auto& control = *static_cast<const emulator::Control*>(symbol);
  if (const char* why = control.start(target.c_str()))
    throw Unavailable(fmt::format("the emulator does not start: {}", why), false);
  return control;
}

bool is_linked_with_hip(const std::filesystem::path& module) {
  return std::ranges::any_of(libraries_needed_by(module), [](const auto& library) {
    return std::filesystem::path(library.first).filename().string().starts_with("libamdhip64.so");
  });
}

bool is_for_another_platform(const std::filesystem::path& folder) {
  bool has_modules = false;
  std::error_code unreadable;
  for (const auto& item : std::filesystem::directory_iterator(folder, unreadable)) {
    if (item.path().extension() != ".so") continue;
    if (is_linked_with_hip(item.path())) return false;
    has_modules = true;
  }
  return has_modules;
}

}  // namespace ulpgate::harness
