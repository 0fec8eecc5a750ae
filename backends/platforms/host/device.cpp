// The host's platform module: memory, and the name of the processor.
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include <unistd.h>
#include "platform.hpp"

namespace ulpgate::platform {
namespace {

// Linux would promise more than this, and then kill a process when it is used.
size_t half_of_memory() { return static_cast<size_t>(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE)); }

ulpgate_status allocate(size_t bytes, void** data, ulpgate_message* message) {
  constexpr size_t alignment = 256;
  if (bytes <= half_of_memory() && posix_memalign(data, alignment, bytes) == 0) return ULPGATE_OK;
  return abi::answer(message, ULPGATE_OUT_OF_MEMORY, "out of memory for " + std::to_string(bytes) + " bytes");
}

ulpgate_status copy(void* to, const void* from, size_t bytes, ulpgate_message* /*message*/) {
  std::memcpy(to, from, bytes);
  return ULPGATE_OK;
}

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

// A span's inputs and outputs fit a core's second-level cache.
constexpr ulpgate_device device{0, 1 << 15, allocate, std::free, copy, copy};

const abi::OnOpen describe([] {
  abi::set_device(&device);
  abi::add_fact("device", processor_name());
  abi::add_fact("memory", std::to_string(half_of_memory()));
});

}  // namespace
}  // namespace ulpgate::platform
