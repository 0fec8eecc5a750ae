// A folder of modules, loaded.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/loader.hpp"
#include "harness/backend/module.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness {

struct Kernel {
  const Module* module;
  const ulpgate_kernel* entry;
  // If set, it is called in place of the entry.
  std::function<void(std::span<const ulpgate_view>, std::span<const ulpgate_view>,
                     std::span<const ulpgate_attribute>)>
      instead{};

  void operator()(std::span<const ulpgate_view> inputs, std::span<const ulpgate_view> outputs,
                  std::span<const ulpgate_attribute> attributes = {}) const;
};

// Device memory.
using Buffer = std::unique_ptr<std::byte, void (*)(void*)>;

class Backend {
 public:
  // A folder that lacks platform.so or screen.so gets the installation's. Throws Unavailable.
  explicit Backend(const std::filesystem::path& folder);

  const reports::Backend& description() const { return description_; }
  std::vector<std::string> kernel_names() const;
  // Its modules, and the libraries that they run on.
  const std::vector<std::string>& files() const { return files_; }
  const Loader& loader() const { return loader_; }
  const Kernel* find(const std::string& name) const;

  const ulpgate_device& device() const { return *platform_->table().device; }
  std::map<std::string, std::string> device_facts() const { return platform_->facts(); }
  // The most elements that a call should hold: where they could be any number, and in a sweep.
  std::size_t chunk_length() const { return chunk_length_; }
  std::size_t span_length() const { return std::min<std::size_t>(device().span_length, chunk_length_); }
  // Halves those for good, if the refusal was for want of memory and they can be shorter.
  bool shorten_chunks_for(const Refusal& refusal) const;

  Buffer allocate(std::size_t bytes) const;
  void upload(void* to, const void* from, std::size_t bytes) const;
  void download(void* to, const void* from, std::size_t bytes) const;

 private:
  void adopt(const Module& module);

  Loader loader_;
  std::deque<Module> modules_;
  const Module* platform_ = nullptr;
  std::map<std::string, Kernel> kernels_;
  reports::Backend description_;
  std::vector<std::string> files_;
  mutable std::size_t chunk_length_ = std::size_t{1} << 24;
};

ulpgate_view vector_view(void* data, ulpgate_type type, std::size_t length);
ulpgate_type type_code(Type type);
constexpr std::size_t size_of(Type type) { return width_of(type) / 8; }

}  // namespace ulpgate::harness
