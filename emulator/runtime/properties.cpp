// HIP's functions that choose and describe the device. To each module it is the GPU that the module was built
// for, so that one process can run backends for both. Libraries size their launches, and so order their sums,
// by these figures, which are those of an MI210 and of an MI300X.
#include <cstring>

#include "emulator/runtime/device.hpp"
#include "emulator/wave.hpp"

namespace ulpgate::emulator {
namespace {

constexpr int most_threads = 1024;
constexpr int most_resident_threads = 2048;
constexpr int most_groups = 0x7fffffff;

BundleEntry entry_of(const void* caller) {
  return Device::instance().entry_for(caller).value_or(BundleEntry{std::string(targets[0]), "", {}});
}

int compute_units(const BundleEntry& entry) { return entry.target == "gfx942" ? 304 : 104; }

// Where hipDeviceProp_t has the fields that are filled in. The rest are zero. The layout changed with HIP 6,
// and a module from either side of that must run, so no header can give it.
struct PropertyOffsets {
  std::size_t size;
  std::size_t memory;   // then the shared memory, the registers and the lanes
  std::size_t threads;  // in all, and along each axis; then the groups along each
  std::size_t version;
  std::size_t compute_units;
  std::size_t resident_threads;
  std::size_t shared_of_unit;
  std::size_t target;
};
constexpr PropertyOffsets before_hip_6{792, 256, 280, 328, 336, 344, 376, 396};
constexpr PropertyOffsets from_hip_6{1472, 288, 320, 360, 388, 624, 1416, 1160};

Error describe(char* properties, int device, const PropertyOffsets& at, const void* caller) {
  if (device != 0) return failing(Error::invalid_device);
  const BundleEntry entry = entry_of(caller);
  const auto put = [&](std::size_t offset, auto... values) {
    ((std::memcpy(properties + offset, &values, sizeof values), offset += sizeof values), ...);
  };
  std::memset(properties, 0, at.size);
  ("emulated " + entry.target).copy(properties, 255);
  (entry.target + entry.features).copy(properties + at.target, 255);
  put(at.memory, Memory::capacity, u64{most_shared_bytes}, 65536, lane_count);
  put(at.threads, most_threads, most_threads, most_threads, most_threads, most_groups, 65536, 65536);
  put(at.version, 9, entry.target == "gfx942" ? 4 : 0);
  put(at.compute_units, compute_units(entry));
  put(at.resident_threads, most_resident_threads);
  put(at.shared_of_unit, u64{most_shared_bytes});
  return Error::none;
}

Error give(int* to, int value) {
  *to = value;
  return Error::none;
}

}  // namespace

ULPGATE_EXPORT Error hipInit(unsigned /*flags*/) { return Error::none; }
ULPGATE_EXPORT Error hipGetDeviceCount(int* count) { return give(count, 1); }
ULPGATE_EXPORT Error hipGetDevice(int* device) { return give(device, 0); }
ULPGATE_EXPORT Error hipSetDevice(int device) {
  return device == 0 ? Error::none : failing(Error::invalid_device);
}
ULPGATE_EXPORT int hipGetStreamDeviceId(void* /*stream*/) { return 0; }
// The emulator is no release of HIP.
ULPGATE_EXPORT Error hipDriverGetVersion(int* version) { return give(version, 0); }
ULPGATE_EXPORT Error hipRuntimeGetVersion(int* version) { return give(version, 0); }
// AMD's GPUs ignore these two as well.
ULPGATE_EXPORT Error hipDeviceSetCacheConfig(int /*configuration*/) { return Error::none; }
ULPGATE_EXPORT Error hipDeviceSetSharedMemConfig(int /*configuration*/) { return Error::none; }

ULPGATE_EXPORT Error hipGetDeviceProperties(char* properties, int device) {
  return describe(properties, device, before_hip_6, __builtin_return_address(0));
}

ULPGATE_EXPORT Error hipGetDevicePropertiesR0600(char* properties, int device) {
  return describe(properties, device, from_hip_6, __builtin_return_address(0));
}

ULPGATE_EXPORT Error hipDeviceGetAttribute(int* value, int attribute, int device) {
  if (device != 0) return failing(Error::invalid_device);
  // By the values of hipDeviceAttribute_t.
  const std::map<int, int> attributes{
      {29, most_groups},           {56, most_threads},
      {57, most_resident_threads}, {63, compute_units(entry_of(__builtin_return_address(0)))},
      {74, most_shared_bytes},     {87, lane_count}};
  if (const auto found = attributes.find(attribute); found != attributes.end())
    return give(value, found->second);
  return failing("the emulator lacks attribute " + std::to_string(attribute) + " of hipDeviceGetAttribute");
}

}  // namespace ulpgate::emulator
