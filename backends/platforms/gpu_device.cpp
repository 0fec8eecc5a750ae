// The platform module of CUDA and of HIP: memory, and facts about the device.
#include "platform.hpp"

namespace ulpgate::platform {
namespace {

ulpgate_status allocate(size_t bytes, void** data, ulpgate_message* message) {
  return check(ULPGATE_RUNTIME(Malloc)(data, bytes), message);
}

void release(void* data) { static_cast<void>(ULPGATE_RUNTIME(Free)(data)); }

template <ULPGATE_RUNTIME(MemcpyKind) direction>
ulpgate_status copy(void* to, const void* from, size_t bytes, ulpgate_message* message) {
  const ulpgate_status status = check(
      ULPGATE_RUNTIME(MemcpyAsync)(to, from, bytes, direction, ULPGATE_RUNTIME(StreamPerThread)), message);
  return status == ULPGATE_OK ? finish(message) : status;
}

const abi::OnOpen describe([] {
  static const ulpgate_device device{6,
                                     1 << 23,
                                     allocate,
                                     release,
                                     copy<ULPGATE_RUNTIME(MemcpyHostToDevice)>,
                                     copy<ULPGATE_RUNTIME(MemcpyDeviceToHost)>};
  abi::set_device(&device);
  abi::add_fact("device", device_name());
  abi::add_fact("driver", driver_version());
});

}  // namespace
}  // namespace ulpgate::platform
