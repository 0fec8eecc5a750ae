// A platform module for the host's kernels that has a GPU's limits: PRETEND_GPUS says how many there are,
// PRETEND_BYTES how much of its memory is free, and PRETEND_TOTAL_BYTES, if it is set, how much it has in
// all.
#include <malloc.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "backends/abi/module.hpp"

namespace {

using ulpgate::abi::answer;

std::size_t setting(const char* name, std::size_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::strtoull(text, nullptr, 10);
}

std::atomic<std::size_t> bytes_in_use = 0;

void release(void* data) {
  bytes_in_use -= malloc_usable_size(data);
  std::free(data);
}

ulpgate_status allocate(size_t bytes, void** data, ulpgate_message* message) {
  if (posix_memalign(data, 256, bytes) != 0) std::abort();
  if ((bytes_in_use += malloc_usable_size(*data)) <= setting("PRETEND_BYTES", 1 << 30)) return ULPGATE_OK;
  release(*data);
  return answer(message, ULPGATE_OUT_OF_MEMORY, "out of memory");
}

ulpgate_status copy(void* to, const void* from, size_t bytes, ulpgate_message* /*message*/) {
  std::memcpy(to, from, bytes);
  return ULPGATE_OK;
}

ulpgate_status open_gpu(ulpgate_message* message) {
  const std::size_t gpu = setting("CUDA_VISIBLE_DEVICES", 0);
  if (gpu >= setting("PRETEND_GPUS", 1)) return answer(message, ULPGATE_UNSUPPORTED, "no GPU is visible");
  std::fprintf(stderr, "opened GPU %zu\n", gpu);
  return ULPGATE_OK;
}

}  // namespace

const ulpgate_module* ulpgate_module_entry() {
  static const ulpgate_device device{2, 1 << 20, allocate, release, copy, copy};
  static const char* const total = std::getenv("PRETEND_TOTAL_BYTES");
  static const std::array<ulpgate_fact, 2> facts{{{"device", "a pretend GPU"}, {"memory", total}}};
  static const ulpgate_module module{ULPGATE_ABI_VERSION,        "host",  open_gpu, facts.data(),
                                     total == nullptr ? 1U : 2U, nullptr, 0,        &device};
  return &module;
}
