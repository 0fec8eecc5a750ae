// HIP's functions for registering and launching kernels. A launch returns when its kernel has finished, so
// streams and events have nothing to wait for.
#include <vector>

#include "emulator/fault.hpp"
#include "emulator/runtime/device.hpp"

namespace ulpgate::emulator {
namespace {

// What the compiler embeds, and passes to __hipRegisterFatBinary.
struct FatBinary {
  u32 magic;
  u32 version;
  const void* bundle;
};

// What stands between <<< and >>>. An argument of a launch may itself launch a kernel, hence a stack.
struct Configuration {
  Extent groups;
  Extent threads;
  std::size_t shared_bytes;
  void* stream;
};
thread_local std::vector<Configuration> configurations;

Error give_handle(void** handle) {
  *handle = &Device::instance();
  return Error::none;
}

}  // namespace

ULPGATE_EXPORT Unit* __hipRegisterFatBinary(const FatBinary* binary) {
  return Device::instance().add_unit(binary->bundle);
}
ULPGATE_EXPORT void __hipUnregisterFatBinary(Unit* /*unit*/) {}

// These two get more arguments, which say nothing that the code object does not.
ULPGATE_EXPORT void __hipRegisterFunction(Unit* unit, const void* stand_in, char* /*function*/,
                                          const char* name) {
  Device::instance().add_symbol(stand_in, unit, name);
}
ULPGATE_EXPORT void __hipRegisterVar(Unit* unit, const void* stand_in, char* /*variable*/, const char* name) {
  Device::instance().add_symbol(stand_in, unit, name);
}

ULPGATE_EXPORT Error __hipPushCallConfiguration(Extent groups, Extent threads, std::size_t shared_bytes,
                                                void* stream) {
  configurations.push_back({groups, threads, shared_bytes, stream});
  return Error::none;
}

ULPGATE_EXPORT Error __hipPopCallConfiguration(Extent* groups, Extent* threads, std::size_t* shared_bytes,
                                               void** stream) {
  if (configurations.empty()) return failing(Error::invalid_configuration);
  const Configuration& latest = configurations.back();
  *groups = latest.groups;
  *threads = latest.threads;
  *shared_bytes = latest.shared_bytes;
  *stream = latest.stream;
  configurations.pop_back();
  return Error::none;
}

ULPGATE_EXPORT Error hipLaunchKernel(const void* stand_in, Extent groups, Extent threads, void** arguments,
                                     std::size_t shared_bytes, void* /*stream*/) {
  if (shared_bytes > most_shared_bytes) return failing(Error::invalid_configuration);
  try {
    return Device::instance().launch(stand_in, {groups, threads, arguments, static_cast<u32>(shared_bytes)});
  } catch (const std::exception& fault) {
    return failing(fault.what());
  }
}

ULPGATE_EXPORT Error hipDeviceSynchronize() { return Error::none; }
ULPGATE_EXPORT Error hipStreamCreate(void** stream) { return give_handle(stream); }
ULPGATE_EXPORT Error hipStreamCreateWithFlags(void** stream, unsigned /*flags*/) {
  return give_handle(stream);
}
ULPGATE_EXPORT Error hipStreamDestroy(void* /*stream*/) { return Error::none; }
ULPGATE_EXPORT Error hipStreamQuery(void* /*stream*/) { return Error::none; }
ULPGATE_EXPORT Error hipStreamSynchronize(void* /*stream*/) { return Error::none; }
ULPGATE_EXPORT Error hipStreamWaitEvent(void* /*stream*/, void* /*event*/, unsigned /*flags*/) {
  return Error::none;
}
ULPGATE_EXPORT Error hipEventCreate(void** event) { return give_handle(event); }
ULPGATE_EXPORT Error hipEventCreateWithFlags(void** event, unsigned /*flags*/) { return give_handle(event); }
ULPGATE_EXPORT Error hipEventDestroy(void* /*event*/) { return Error::none; }
ULPGATE_EXPORT Error hipEventRecord(void* /*event*/, void* /*stream*/) { return Error::none; }
ULPGATE_EXPORT Error hipEventSynchronize(void* /*event*/) { return Error::none; }

}  // namespace ulpgate::emulator
