// The platform module of CUDA and of HIP: memory, and facts about the device.
#include <map>
#include <mutex>
#include <vector>

#include "platform.hpp"

namespace ulpgate::platform {
namespace {

// The runtime stalls every stream to allocate or free, which would hold up a sweep for each array that
// another thread needs meanwhile. So all but the large blocks are kept for the next use, in sizes that are
// powers of two.
struct KeptBlocks {
  static constexpr size_t largest = 1 << 25;

  std::mutex guard;
  std::map<void*, size_t> sizes;
  std::multimap<size_t, void*> idle;
} kept_blocks;

void free_idle_blocks() {
  const std::scoped_lock lock(kept_blocks.guard);
  for (const auto& [size, data] : kept_blocks.idle) {
    kept_blocks.sizes.erase(data);
    static_cast<void>(ULPGATE_RUNTIME(Free)(data));
  }
  kept_blocks.idle.clear();
}

ulpgate_status allocate_anew(size_t bytes, void** data, ulpgate_message* message) {
  const ulpgate_status status = check(ULPGATE_RUNTIME(Malloc)(data, bytes), message);
  if (status != ULPGATE_OUT_OF_MEMORY) return status;
  free_idle_blocks();
  return check(ULPGATE_RUNTIME(Malloc)(data, bytes), message);
}

ulpgate_status allocate(size_t bytes, void** data, ulpgate_message* message) {
  if (bytes == 0 || bytes > KeptBlocks::largest) return allocate_anew(bytes, data, message);
  size_t size = 1 << 12;
  while (size < bytes) size *= 2;
  std::unique_lock lock(kept_blocks.guard);
  if (const auto block = kept_blocks.idle.extract(size)) {
    *data = block.mapped();
    return ULPGATE_OK;
  }
  lock.unlock();
  const ulpgate_status status = allocate_anew(size, data, message);
  lock.lock();
  if (status == ULPGATE_OK) kept_blocks.sizes[*data] = size;
  return status;
}

void release(void* data) {
  std::unique_lock lock(kept_blocks.guard);
  if (const auto block = kept_blocks.sizes.find(data); block != kept_blocks.sizes.end()) {
    kept_blocks.idle.emplace(block->second, data);
    return;
  }
  lock.unlock();
  static_cast<void>(ULPGATE_RUNTIME(Free)(data));
}

// The driver stages ordinary memory one copy at a time. With a pinned buffer each, copies go side by side.
// Pinning stalls every stream too, so a copy borrows its buffer, and there are only as many as are used at
// once.
struct StagingBuffers {
  static constexpr size_t size = 1 << 20;

  std::mutex guard;
  std::vector<void*> idle;
} staging_buffers;

ulpgate_status borrow_staging(void*& staging, ulpgate_message* message) {
  const std::scoped_lock lock(staging_buffers.guard);
  if (!staging_buffers.idle.empty()) {
    staging = staging_buffers.idle.back();
    staging_buffers.idle.pop_back();
    return ULPGATE_OK;
  }
#if ULPGATE_PLATFORM_CUDA
  return check(cudaMallocHost(&staging, StagingBuffers::size), message);
#else
  return check(hipHostMalloc(&staging, StagingBuffers::size), message);
#endif
}

template <bool upward>
ulpgate_status copy(void* to, const void* from, size_t bytes, ulpgate_message* message) {
  void* staging = nullptr;
  ulpgate_status status = borrow_staging(staging, message);
  if (status != ULPGATE_OK) return status;
  for (size_t done = 0; done < bytes && status == ULPGATE_OK; done += StagingBuffers::size) {
    const size_t size = std::min(+StagingBuffers::size, bytes - done);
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
  const std::scoped_lock lock(staging_buffers.guard);
  staging_buffers.idle.push_back(staging);
  return status;
}

ulpgate_status copy_on_device(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_status status = check(
      ULPGATE_RUNTIME(MemcpyAsync)(call->outputs[0].data, call->inputs[0].data, call->inputs[0].shape[0],
                                   ULPGATE_RUNTIME(MemcpyDeviceToDevice), ULPGATE_RUNTIME(StreamPerThread)),
      message);
  return status == ULPGATE_OK ? finish(message) : status;
}

ulpgate_status wait_for_all_streams(const ulpgate_call* /*call*/, ulpgate_message* message) {
  return check(ULPGATE_RUNTIME(DeviceSynchronize)(), message);
}

const abi::KernelRegistration copy_kernel("platform/copy", copy_on_device);
const abi::KernelRegistration wait_kernel("platform/wait", wait_for_all_streams);

const abi::OnOpen describe([] {
  static const ulpgate_device device{6, 1 << 23, allocate, release, copy<true>, copy<false>};
  abi::set_device(&device);
  abi::add_fact("device", device_name());
  abi::add_fact("driver", driver_version());
  abi::add_fact("lanes", std::to_string(device_properties().warpSize));
  abi::add_fact("memory", std::to_string(device_properties().totalGlobalMem));
#if ULPGATE_PLATFORM_CUDA
  abi::add_fact("capability", std::to_string(device_properties().major * 10 + device_properties().minor));
#endif
});

}  // namespace
}  // namespace ulpgate::platform
