#include "harness/backend/backend.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "harness/backend/installation.hpp"
#include "harness/backend/provenance.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::harness {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> loaded_files(const Loader& loader) {
  std::vector<std::string> files;
  for (const SharedObject object : loader.objects()) {
    if (has_file(object)) files.emplace_back(object->l_name);
  }
  return files;
}

}  // namespace

void Kernel::operator()(std::span<const ulpgate_view> inputs, std::span<const ulpgate_view> outputs,
                        std::span<const ulpgate_attribute> attributes) const {
  if (instead) return instead(inputs, outputs, attributes);
  const ulpgate_call call{inputs.data(),  inputs.size(),     outputs.data(),
                          outputs.size(), attributes.data(), attributes.size()};
  module->call(entry->run, &call);
}

Backend::Backend(const fs::path& folder) {
  const std::array own{fs::path("platform.so"), fs::path("screen.so")};
  std::set<fs::path> tested;
  std::error_code error;
  for (const auto& item : fs::directory_iterator(folder, error)) {
    const fs::path name = item.path().filename();
    if (name.extension() == ".so" && std::ranges::find(own, name) == own.end()) tested.insert(item.path());
  }
  if (error) throw Unavailable(error.message(), false);
  if (tested.empty()) throw Unavailable("the folder holds no module to test", false);

  const std::ptrdiff_t of_the_program = std::ssize(loaded_files(loader_));
  for (const fs::path& path : tested) adopt(modules_.emplace_back(path, loader_.load_tested(path)));
  const auto load_own = [&](const fs::path& path) {
    return &modules_.emplace_back(path, loader_.load_own(path));
  };
  for (const fs::path& name : own) {
    const Module* module = fs::exists(folder / name) ? load_own(folder / name) : nullptr;
    // A folder kept from another release has a screen that this one cannot talk to.
    const bool serves =
        module != nullptr && (name != "screen.so" || module->facts()["protocol"] == screen::job_attribute);
    adopt(serves ? *module : *load_own(installed_backend(description_.toolchain.platform) / name));
  }
  if (platform_ == nullptr) throw Unavailable("its platform.so offers no device", false);

  record_provenance(loader_, description_);
  files_ = loaded_files(loader_);
  // On the host, the program's own libm is under test too.
  if (description_.toolchain.platform != "host")
    files_.erase(files_.begin(), files_.begin() + of_the_program);
}

void Backend::adopt(const Module& module) {
  const ulpgate_module& table = module.table();
  std::map<std::string, std::string> facts = module.facts();
  budgets::Toolchain& toolchain = description_.toolchain;
  if (modules_.size() == 1) {
    toolchain.platform = table.platform;
    toolchain.compiler = facts["compiler"];
    toolchain.flags = facts["flags"];
    description_.architecture = facts["architecture"];
  } else if (toolchain.platform != table.platform) {
    throw Unavailable(fmt::format("it mixes modules for {} and {}", toolchain.platform, table.platform),
                      false);
  }
  if (table.device != nullptr) {
    platform_ = &module;
    description_.device = facts["device"];
    description_.driver = facts["driver"];
  }
  constexpr std::string_view library = "library.";
  constexpr std::string_view tool = "tool.";
  for (const auto& [key, value] : facts) {
    if (key.starts_with(tool)) description_.tools[key.substr(tool.size())] = value;
    if (key.starts_with(library)) toolchain.libraries[key.substr(library.size())] = value;
  }
  for (const ulpgate_kernel& kernel : std::span(table.kernels, table.kernel_count)) {
    if (!kernels_.emplace(kernel.name, Kernel{&module, &kernel}).second) {
      throw Unavailable(fmt::format("two of its modules have a kernel for {}", kernel.name), false);
    }
  }
}

std::vector<std::string> Backend::kernel_names() const {
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const auto& kernel : kernels_) names.push_back(kernel.first);
  return names;
}

const Kernel* Backend::find(const std::string& name) const {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? nullptr : &found->second;
}

bool Backend::shorten_chunks_for(const Refusal& refusal) const {
  constexpr std::size_t shortest = 1 << 12;
  if (refusal.status != ULPGATE_OUT_OF_MEMORY || chunk_length_ <= shortest) return false;
  chunk_length_ /= 2;
  return true;
}

Buffer Backend::allocate(std::size_t bytes) const {
  void* data = nullptr;
  platform_->call(device().allocate, bytes, &data);
  return {static_cast<std::byte*>(data), device().release};
}

void Backend::upload(void* to, const void* from, std::size_t bytes) const {
  platform_->call(device().upload, to, from, bytes);
}

void Backend::download(void* to, const void* from, std::size_t bytes) const {
  platform_->call(device().download, to, from, bytes);
}

ulpgate_view vector_view(void* data, ulpgate_type type, std::size_t length) {
  return {data, type, 1, {static_cast<std::int64_t>(length)}, {1}};
}

ulpgate_type type_code(Type type) {
  constexpr std::array<ulpgate_type, 8> codes{ULPGATE_F16, ULPGATE_BF16, ULPGATE_F32,  ULPGATE_F64,
                                              ULPGATE_I32, ULPGATE_I64,  ULPGATE_E4M3, ULPGATE_E5M2};
  return codes.at(static_cast<std::size_t>(type));
}

}  // namespace ulpgate::harness
