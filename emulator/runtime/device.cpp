#include "emulator/runtime/device.hpp"

#include <dlfcn.h>

#include <utility>

#include "emulator/fault.hpp"

namespace ulpgate::emulator {
namespace {

const void* library_holding(const void* address) {
  Dl_info found{};
  dladdr(address, &found);
  return found.dli_fbase;
}

}  // namespace

Device& Device::instance() {
  // Never destroyed, since modules still call the runtime while the process exits.
  static auto* const device = new Device;
  return *device;
}

Unit* Device::add_unit(const void* bundle) {
  Unit unit{library_holding(bundle), choose_entry(bundle, preferred_target), nullptr};
  const std::scoped_lock lock(guard_);
  return &units_.emplace_back(std::move(unit));
}

void Device::add_symbol(const void* stand_in, Unit* unit, const char* name) {
  const std::scoped_lock lock(guard_);
  symbols_.try_emplace(stand_in, unit, name);
}

std::optional<BundleEntry> Device::entry_for(const void* address) const {
  const void* const library = library_holding(address);
  const std::scoped_lock lock(guard_);
  if (units_.empty()) return std::nullopt;
  const auto found = std::ranges::find(units_, library, &Unit::library);
  return found == units_.end() ? units_.back().entry : found->entry;
}

Device::Symbol& Device::symbol_for(const void* stand_in) {
  const auto found = symbols_.find(stand_in);
  if (found == symbols_.end()) throw Fault("no kernel or variable was registered at that address");
  Unit& unit = *found->second.unit;
  if (!unit.entry)
    throw Fault("there is no code for gfx90a or gfx942, or it is compressed, for " + found->second.name);
  if (!unit.loaded)
    unit.loaded = std::make_unique<CodeObject>(unit.entry->code_object, unit.entry->target, memory);
  return found->second;
}

Error Device::launch(const void* stand_in, Launch launch) {
  std::unique_lock lock(guard_);
  Symbol& symbol = symbol_for(stand_in);
  const Kernel& kernel = symbol.unit->loaded->kernel(symbol.name);
  // Every other time, or a kernel whose result depends on the order would seem to repeat.
  launch.starts_last_group_first = symbol.launches++ % 2 != 0;
  lock.unlock();

  const auto fits = [](u32 groups, u32 threads) {
    return groups != 0 && threads != 0 && u64{groups} * threads >> 32 == 0;
  };
  if (!fits(launch.groups.x, launch.threads.x) || !fits(launch.groups.y, launch.threads.y) ||
      !fits(launch.groups.z, launch.threads.z) || launch.threads.count() > kernel.most_threads ||
      u64{kernel.descriptor->shared_bytes} + launch.more_shared_bytes > most_shared_bytes)
    return failing(Error::invalid_configuration);
  launch.model = model;
  approximations |= run_kernel(kernel, launch, *memory.blocks());
  return Error::none;
}

std::span<std::byte> Device::variable(const void* stand_in) {
  const std::scoped_lock lock(guard_);
  const Symbol& symbol = symbol_for(stand_in);
  return symbol.unit->loaded->variable(symbol.name);
}

void Device::record_fault(const std::string& text) {
  const std::scoped_lock lock(guard_);
  if (fault_.empty()) fault_ = text;
}

std::string Device::take_fault() {
  const std::scoped_lock lock(guard_);
  return std::exchange(fault_, "");
}

}  // namespace ulpgate::emulator
