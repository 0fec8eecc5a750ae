#include "harness/backend/backend.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "harness/backend/installation.hpp"
#include "harness/backend/own_functions.hpp"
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

constexpr std::array own_modules{"platform.so", "screen.so"};

bool is_tensor_kernel(std::string_view name) {
  return name.starts_with("reduction/") || name.starts_with("contraction/") ||
         name.starts_with("convolution/");
}

Kernel kernel_of(const Module& module, const ulpgate_kernel& entry) {
  return Kernel([&, takes_turns = is_tensor_kernel(entry.name)](const KernelCall& call) {
    const std::unique_lock turn = takes_turns ? module.take_turn() : std::unique_lock<std::mutex>();
    const ulpgate_call arguments{call.inputs.data(),  call.inputs.size(),     call.outputs.data(),
                                 call.outputs.size(), call.attributes.data(), call.attributes.size()};
    module.call(entry.run, &arguments);
  });
}

}  // namespace

Backend::Backend(const fs::path& folder, const emulator::Control* emulator, EmulatedScreen screen)
    : emulator_(emulator), loader_(emulator) {
  std::set<fs::path> tested;
  std::error_code error;
  for (const auto& item : fs::directory_iterator(folder, error)) {
    const fs::path name = item.path().filename();
    if (name.extension() == ".so" && std::ranges::count(own_modules, name) == 0) tested.insert(item.path());
  }
  if (error) throw Unavailable(error.message(), false);
  if (tested.empty()) throw Unavailable("the folder holds no module to test", false);

  const std::ptrdiff_t of_the_program = std::ssize(loaded_files(loader_));
  for (const fs::path& path : tested) {
    void* library = loader_.load_tested(path);
    if (emulator_ != nullptr && library != nullptr && modules_.empty()) note_emulated_target();
    adopt(modules_.emplace_back(path, library));
  }
  adopt_device_and_screen(folder, emulator_ != nullptr && screen == EmulatedScreen::of_the_host);

  record_provenance(loader_, *platform_, description_);
  for (const Module& module : modules_) record_own_functions(module.facts(), description_);
  files_ = loaded_files(loader_);
  // Where kernels run in this process, the program's own libm is under test too.
  if (!platform_->runs_in_process) files_.erase(files_.begin(), files_.begin() + of_the_program);
  if (emulator_ != nullptr) describe_emulated_device();
}

// The emulator turns into the GPU that the latest module was built for, and the installation's own modules
// may be for another than those under test.
void Backend::note_emulated_target() {
  description_.emulated = emulator_->target();
  if (!description_.emulated.empty()) return;
  throw Unavailable(fmt::format("it was not built for the GPU to emulate, which is the one that --emulate "
                                "names, or else {}; ulpgate build --arch makes a backend that is",
                                fmt::join(emulator::targets, " or ")),
                    false);
}

void Backend::describe_emulated_device() {
  description_.device = "emulated " + description_.emulated;
  description_.driver = "ulpgate's emulator";
  files_.push_back(installed(emulator::library_path));
  // It is the host's cores that do the work: each takes a stream, in spans that fit its cache.
  device_.streams = 0;
  device_.span_length = 1 << 16;
  device_facts_.speed = 3e7;
}

Backend::Backend(const Platform& platform, CallersKernels kernels)
    : platform_(&platform),
      kernels_(std::move(kernels.by_id)),
      needs_odd_lengths_(true),
      returns_arrays_(kernels.return_arrays) {
  const fs::path folder = installed_backend(platform.name);
  if (!fs::exists(folder)) throw Unavailable(platform.name + " is not part of this build", true);
  description_.toolchain.platform = platform.name;
  adopt_device_and_screen(folder, false);
  record_provenance(loader_, platform, description_);
  adopt_versions(kernels.facts);
  description_.toolchain.compiler = kernels.facts["compiler"];
  description_.architecture = kernels.facts["architecture"];
  if (kernels.facts.contains("device")) description_.device = kernels.facts["device"];
  if (!returns_arrays_) return;
  device_.span_length = std::max<std::int64_t>(device_.span_length, 1 << 18);
  chunk_length_ = device_.span_length;
  // Only one thread makes the calls, so more streams would only take memory.
  if (device_.streams != 0) device_.streams = std::min(device_.streams, 4);
}

void Backend::adopt_device_and_screen(const fs::path& folder, bool with_screen_of_the_host) {
  const auto load = [&](const fs::path& path) {
    return &modules_.emplace_back(path, loader_.load_own(path));
  };
  for (const fs::path name : own_modules) {
    const bool of_the_host = with_screen_of_the_host && name == "screen.so";
    const bool has_own = fs::exists(folder / name) && !(of_the_host && is_linked_with_hip(folder / name));
    const Module* module = has_own ? load(folder / name) : nullptr;
    // A folder kept from another release has a screen that this one cannot talk to.
    const bool serves =
        module != nullptr && (name != "screen.so" || module->facts()["protocol"] == screen::job_attribute);
    if (!serves) module = load(installed_backend(of_the_host ? "host" : platform_->name) / name);
    if (of_the_host) {
      adopt_kernels(*module);
    } else {
      adopt(*module);
    }
  }
  if (device_module_ == nullptr) throw Unavailable("its platform.so offers no device", false);
}

void Backend::adopt(const Module& module) {
  const ulpgate_module& table = module.table();
  std::map<std::string, std::string> facts = module.facts();
  budgets::Toolchain& toolchain = description_.toolchain;
  if (platform_ == nullptr) {
    platform_ = find_platform(table.platform);
    if (platform_ == nullptr)
      throw Unavailable(fmt::format("it is for the unknown platform {}", table.platform), false);
    toolchain.platform = table.platform;
    toolchain.compiler = facts["compiler"];
    toolchain.flags = facts["flags"];
    description_.architecture = facts["architecture"];
  } else if (toolchain.platform != table.platform) {
    throw Unavailable(fmt::format("it mixes modules for {} and {}", toolchain.platform, table.platform),
                      false);
  }
  if (table.device != nullptr) {
    device_module_ = &module;
    device_ = *table.device;
    device_facts_ = platform_->usual_device.updated_with(facts);
    description_.device = facts["device"];
    description_.driver = facts["driver"];
  }
  adopt_versions(facts);
  adopt_kernels(module);
}

void Backend::adopt_versions(const std::map<std::string, std::string>& facts) {
  constexpr std::string_view library = "library.";
  constexpr std::string_view tool = "tool.";
  for (const auto& [key, value] : facts) {
    if (key.starts_with(tool)) description_.tools[key.substr(tool.size())] = value;
    if (key.starts_with(library)) description_.toolchain.libraries[key.substr(library.size())] = value;
  }
}

void Backend::adopt_kernels(const Module& module) {
  const ulpgate_module& table = module.table();
  for (const ulpgate_kernel& kernel : std::span(table.kernels, table.kernel_count)) {
    if (!kernels_.emplace(kernel.name, kernel_of(module, kernel)).second) {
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
  const std::size_t length = chunk_length_;
  if (refusal.status != ULPGATE_OUT_OF_MEMORY || length <= shortest) return false;
  chunk_length_ = length / 2;
  return true;
}

std::uint64_t Backend::memory_shortages() const {
  std::uint64_t total = 0;
  for (const Module& module : modules_) total += module.memory_shortages();
  return total;
}

Buffer Backend::allocate(std::size_t bytes) const {
  void* data = nullptr;
  device_module_->call(device().allocate, bytes, &data);
  return {static_cast<std::byte*>(data), device().release};
}

void Backend::upload(void* to, const void* from, std::size_t bytes) const {
  device_module_->call(device().upload, to, from, bytes);
}

void Backend::download(void* to, const void* from, std::size_t bytes) const {
  device_module_->call(device().download, to, from, bytes);
}

void Backend::copy_on_device(void* to, void* from, std::size_t bytes) const {
  if (platform_->runs_in_process) return upload(to, from, bytes);
  kernels_.at("platform/copy")({{vector_view(from, ULPGATE_U8, bytes)}},
                               {{vector_view(to, ULPGATE_U8, bytes)}});
}

void Backend::wait_for_all_streams() const {
  if (!platform_->runs_in_process) kernels_.at("platform/wait")({}, {});
}

ulpgate_view vector_view(void* data, ulpgate_type type, std::size_t length) {
  return {data, type, 1, {static_cast<std::int64_t>(length)}, {1}};
}

ulpgate_type type_code(Type type) {
  constexpr std::array<ulpgate_type, type_count> codes{
      ULPGATE_F16,  ULPGATE_BF16, ULPGATE_F32,  ULPGATE_F64,      ULPGATE_I32,
      ULPGATE_I64,  ULPGATE_E4M3, ULPGATE_E5M2, ULPGATE_E4M3FNUZ, ULPGATE_E5M2FNUZ,
      ULPGATE_E2M3, ULPGATE_E3M2, ULPGATE_E2M1, ULPGATE_E8M0};
  return codes.at(static_cast<std::size_t>(type));
}

std::size_t element_size(const ulpgate_view& view) {
  int row = 0;
  while (type_code(static_cast<Type>(row)) != view.type) ++row;
  return size_of(static_cast<Type>(row));
}

}  // namespace ulpgate::harness
