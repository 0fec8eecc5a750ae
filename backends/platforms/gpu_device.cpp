// The platform module of CUDA and of HIP: memory, and facts about the device.
#include "platform.hpp"

namespace ulpgate::platform {
namespace {

ulpgate_status allocate(size_t bytes, void** data, ulpgate_message* message) {
  return check(ULPGATE_RUNTIME(Malloc)(data, bytes), message);
}

void release(void* data) { static_cast<void>(ULPGATE_RUNTIME(Free)(data)); }

// The driver stages ordinary memory one copy at a time. With a pinned buffer each, threads copy side by side.
constexpr size_t staging_size = 1 << 20;
thread_local void* staging = nullptr;

ulpgate_status pin_staging(ulpgate_message* message) {
  if (staging != nullptr) return ULPGATE_OK;
#if ULPGATE_PLATFORM_CUDA
  return check(cudaMallocHost(&staging, staging_size), message);
#else
  return check(hipHostMalloc(&staging, staging_size), message);
#endif
}

template <bool upward>
ulpgate_status copy(void* to, const void* from, size_t bytes, ulpgate_message* message) {
  ulpgate_status status = pin_staging(message);
  for (size_t done = 0; done < bytes && status == ULPGATE_OK; done += staging_size) {
    const size_t size = std::min(staging_size, bytes - done);
    void* const target = static_cast<char*>(to) + done;
    const void* const source = static_cast<const char*>(from) + done;
    if (upward) std::memcpy(staging, source, size);
    status = check(ULPGATE_RUNTIME(MemcpyAsync)(
                       upward ? target : staging, upward ? staging : source, size,
                       upward ? ULPGATE_RUNTIME(MemcpyHostToDevice) : ULPGATE_RUNTIME(MemcpyDeviceToHost),
                       ULPGATE_RUNTIME(StreamPerThread)),
                   message);
    if (status == ULPGATE_OK) status = finish(message);
    if (!upward) std::memcpy(target, staging, size);
  }
  return status;
}

const abi::OnOpen describe([] {
  static const ulpgate_device device{6, 1 << 23, allocate, release, copy<true>, copy<false>};
  abi::set_device(&device);
  abi::add_fact("device", device_name());
  abi::add_fact("driver", driver_version());
  abi::add_fact("memory", std::to_string(device_properties().totalGlobalMem));
});

}  // namespace
}  // namespace ulpgate::platform
