// HIP's functions for allocating, filling and copying memory.
#include <cstring>

#include "emulator/fault.hpp"
#include "emulator/runtime/device.hpp"

namespace ulpgate::emulator {
namespace {

// hipMemcpyKind.
enum class Direction : int { host_to_host, to_device, to_host, within_device, by_the_pointers };

// Bytes that begin in a block must end in it, and those that are said to be the device's must begin in one.
bool is_valid(const void* data, std::size_t size, bool must_be_on_device) {
  const std::shared_ptr<const Blocks> blocks = Device::instance().memory.blocks();
  const Block* block = block_at(*blocks, reinterpret_cast<u64>(data));
  return block == nullptr ? !must_be_on_device && data != nullptr
                          : block->holds(reinterpret_cast<u64>(data), size);
}

Error stray(const char* call) {
  return failing(std::string("a stray address: ") + call + " reaches outside the device's memory");
}

}  // namespace

ULPGATE_EXPORT Error hipMalloc(void** data, std::size_t size) {
  try {
    *data = size == 0 ? nullptr : Device::instance().memory.allocate(size);
    return Error::none;
  } catch (const std::bad_alloc&) {
    return failing(Error::out_of_memory);
  }
}

ULPGATE_EXPORT Error hipFree(void* data) {
  return data == nullptr || Device::instance().memory.release(data) ? Error::none
                                                                    : failing(Error::invalid_value);
}

// Kernels may reach pinned memory too.
ULPGATE_EXPORT Error hipHostMalloc(void** data, std::size_t size, unsigned /*flags*/) {
  return hipMalloc(data, size);
}
ULPGATE_EXPORT Error hipHostFree(void* data) { return hipFree(data); }
ULPGATE_EXPORT Error hipMallocAsync(void** data, std::size_t size, void* /*stream*/) {
  return hipMalloc(data, size);
}
ULPGATE_EXPORT Error hipFreeAsync(void* data, void* /*stream*/) { return hipFree(data); }

ULPGATE_EXPORT Error hipMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = Device::instance().memory.free_bytes();
  *total = Memory::capacity;
  return Error::none;
}

ULPGATE_EXPORT Error hipMemcpy(void* to, const void* from, std::size_t size, Direction direction) {
  if (size == 0) return Error::none;
  const bool is_within = direction == Direction::within_device;
  if (!is_valid(to, size, is_within || direction == Direction::to_device) ||
      !is_valid(from, size, is_within || direction == Direction::to_host))
    return stray("a copy");
  std::memmove(to, from, size);
  return Error::none;
}

ULPGATE_EXPORT Error hipMemcpyAsync(void* to, const void* from, std::size_t size, Direction direction,
                                    void* /*stream*/) {
  return hipMemcpy(to, from, size, direction);
}

ULPGATE_EXPORT Error hipMemcpyWithStream(void* to, const void* from, std::size_t size, Direction direction,
                                         void* /*stream*/) {
  return hipMemcpy(to, from, size, direction);
}

ULPGATE_EXPORT Error hipMemcpyHtoD(void* to, const void* from, std::size_t size) {
  return hipMemcpy(to, from, size, Direction::to_device);
}

ULPGATE_EXPORT Error hipMemcpyDtoH(void* to, const void* from, std::size_t size) {
  return hipMemcpy(to, from, size, Direction::to_host);
}

ULPGATE_EXPORT Error hipMemcpyDtoD(void* to, const void* from, std::size_t size) {
  return hipMemcpy(to, from, size, Direction::within_device);
}

ULPGATE_EXPORT Error hipMemset(void* data, int byte, std::size_t size) {
  if (size == 0) return Error::none;
  if (!is_valid(data, size, true)) return stray("hipMemset");
  std::memset(data, byte, size);
  return Error::none;
}

ULPGATE_EXPORT Error hipMemsetAsync(void* data, int byte, std::size_t size, void* /*stream*/) {
  return hipMemset(data, byte, size);
}

ULPGATE_EXPORT Error hipGetSymbolAddress(void** address, const void* stand_in) {
  try {
    *address = Device::instance().variable(stand_in).data();
    return Error::none;
  } catch (const std::exception& fault) {
    return failing(fault.what());
  }
}

ULPGATE_EXPORT Error hipMemcpyToSymbol(const void* stand_in, const void* from, std::size_t size,
                                       std::size_t offset, Direction direction) {
  void* variable = nullptr;
  const Error error = hipGetSymbolAddress(&variable, stand_in);
  return error != Error::none ? error
                              : hipMemcpy(static_cast<char*>(variable) + offset, from, size, direction);
}

ULPGATE_EXPORT Error hipMemcpyFromSymbol(void* to, const void* stand_in, std::size_t size, std::size_t offset,
                                         Direction direction) {
  void* variable = nullptr;
  const Error error = hipGetSymbolAddress(&variable, stand_in);
  return error != Error::none ? error : hipMemcpy(to, static_cast<char*>(variable) + offset, size, direction);
}

}  // namespace ulpgate::emulator
