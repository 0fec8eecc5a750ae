// The kernels under test, with the device that they run on and its screen.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/emulator.hpp"
#include "harness/backend/kernel.hpp"
#include "harness/backend/loader.hpp"
#include "harness/backend/module.hpp"
#include "harness/backend/platform.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

// Device memory.
using Buffer = std::unique_ptr<std::byte, void (*)(void*)>;

// An emulated GPU's memory is the host's, so the host's screen can judge the outputs where they lie. That is
// far faster than emulating HIP's screen, which only its own tests do.
enum class EmulatedScreen : std::uint8_t { of_the_host, of_hip };

// Kernels that are in this process already.
struct CallersKernels {
  std::map<std::string, Kernel> by_id;
  // They are an array library's: each call returns an array of its own, and has a high fixed cost.
  bool return_arrays = false;
  std::map<std::string, std::string> facts{};  // as a module gives them
};

class Backend {
 public:
  // Loads a folder's modules. If it lacks platform.so or screen.so, it gets the installation's. Given the
  // emulator, which has started, it runs them on that. Both constructors throw Unavailable.
  explicit Backend(const std::filesystem::path& folder, const emulator::Control* emulator = nullptr,
                   EmulatedScreen screen = EmulatedScreen::of_the_host);
  Backend(const Platform& platform, CallersKernels kernels);

  const reports::BackendDescription& description() const { return description_; }
  std::vector<std::string> kernel_names() const;
  // Its modules, and the libraries that they run on.
  const std::vector<std::string>& files() const { return files_; }
  const Loader& loader() const { return loader_; }
  const Kernel* find(const std::string& name) const;

  const Platform& platform() const { return *platform_; }
  const ulpgate_device& device() const { return device_; }
  // Null on real hardware.
  const emulator::Control* emulator() const { return emulator_; }
  const DeviceFacts& device_facts() const { return device_facts_; }
  // The most elements that a call should hold: where they could be any number, and in a sweep.
  std::size_t chunk_length() const { return chunk_length_; }
  std::size_t span_length() const { return std::min<std::size_t>(device().span_length, chunk_length()); }
  // Whether its kernels write their own loops, and so must also be tried on lengths that leave a tail.
  bool needs_odd_lengths() const { return needs_odd_lengths_; }
  bool returns_arrays() const { return returns_arrays_; }
  // Halves those for good, if the refusal was for want of memory and they can be shorter.
  bool shorten_chunks_for(const Refusal& refusal) const;
  // How often its modules have answered that they are out of memory.
  std::uint64_t memory_shortages() const;

  // For work that fills the device by itself, such as a sweep. To run two at once would gain nothing, and the
  // threads that wait for the device would take the cores from other cases.
  [[nodiscard]] std::unique_lock<std::mutex> take_turn_on_device() const {
    return std::unique_lock(device_turn_);
  }

  Buffer allocate(std::size_t bytes) const;
  void upload(void* to, const void* from, std::size_t bytes) const;
  void download(void* to, const void* from, std::size_t bytes) const;
  // These two are for a backend of a caller's kernels, which has the installation's own platform module.
  void copy_on_device(void* to, void* from, std::size_t bytes) const;
  void wait_for_all_streams() const;

 private:
  void adopt_versions(const std::map<std::string, std::string>& facts);
  void adopt(const Module& module);
  void adopt_kernels(const Module& module);
  void adopt_device_and_screen(const std::filesystem::path& folder, bool with_screen_of_the_host);
  void note_emulated_target();
  void describe_emulated_device();

  const emulator::Control* emulator_ = nullptr;
  Loader loader_;
  std::deque<Module> modules_;
  const Platform* platform_ = nullptr;
  const Module* device_module_ = nullptr;
  ulpgate_device device_{};
  DeviceFacts device_facts_;
  std::map<std::string, Kernel> kernels_;
  reports::BackendDescription description_;
  std::vector<std::string> files_;
  bool needs_odd_lengths_ = false;
  bool returns_arrays_ = false;
  mutable std::mutex device_turn_;
  mutable std::atomic<std::size_t> chunk_length_ = std::size_t{1} << 24;
};

ulpgate_view vector_view(void* data, ulpgate_type type, std::size_t length);
ulpgate_type type_code(Type type);
// For a view of one of those types.
std::size_t element_size(const ulpgate_view& view);

}  // namespace ulpgate::harness
