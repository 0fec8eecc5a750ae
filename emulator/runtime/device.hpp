// The one emulated device of a process: all that HIP's functions and the harness's share.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "emulator/bundle.hpp"
#include "emulator/launch.hpp"

// Everything else in the library is hidden, LLVM included.
#define ULPGATE_EXPORT extern "C" __attribute__((visibility("default")))

namespace ulpgate::emulator {

// The values of hipError_t that are used here.
enum class Error : int {
  none = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  invalid_device = 101,
  launch_failure = 719,
};

// The device code of one source file.
struct Unit {
  const void* library = nullptr;  // the address at which its module is loaded
  std::optional<BundleEntry> entry;
  std::unique_ptr<CodeObject> loaded;  // from its first use
};

class Device {
 public:
  static Device& instance();

  Unit* add_unit(const void* bundle);
  // Kernels and variables are known by the addresses of their stand-ins in the host's code.
  void add_symbol(const void* stand_in, Unit* unit, const char* name);
  // What the module that holds this address runs as. For another address, the latest module's.
  std::optional<BundleEntry> entry_for(const void* address) const;

  // These two throw Fault.
  Error launch(const void* stand_in, Launch launch);
  std::span<std::byte> variable(const void* stand_in);

  // Keeps only the first, until it is taken.
  void record_fault(const std::string& text);
  std::string take_fault();

  Memory memory;
  std::string preferred_target;
  std::atomic<Model> model = Model::nearest;
  std::atomic<u32> approximations = 0;

 private:
  struct Symbol {
    Unit* unit;
    std::string name;
    u64 launches = 0;
  };

  // With its code object loaded. The caller holds the lock.
  Symbol& symbol_for(const void* stand_in);

  mutable std::mutex guard_;
  std::deque<Unit> units_;
  std::map<const void*, Symbol> symbols_;
  std::string fault_;
};

// Notes an error as this thread's last, and returns it.
Error failing(Error error);
// The same for a fault, which the harness is told of too.
Error failing(const std::string& fault);

}  // namespace ulpgate::emulator
