#include "harness/backend/loader.hpp"

#include <gnu/lib-names.h>

#include <algorithm>
#include <utility>

#include "backends/abi/ulpgate_abi.h"
#include "harness/backend/installation.hpp"
#include "harness/backend/module.hpp"

namespace ulpgate::harness {
namespace {

using Objects = std::vector<SharedObject>;

// What the program had loaded before any backend.
const Objects& first_objects() {
  static const Objects objects = objects_of_the_program();
  return objects;
}

bool is_among(SharedObject object, const Objects& objects) {
  return std::ranges::count(objects, object) != 0;
}

bool is_preloaded(SharedObject object) {
  return has_file(object) && std::ranges::any_of(preloaded_libraries(), [&](const auto& library) {
           return library.second == object->l_name;
         });
}

bool is_arithmetic(SharedObject object) { return has_file(object) && may_hold_arithmetic(object->l_name); }

// Anything that is no module counts as the host's, and is refused later.
bool is_for_a_gpu(void* module) {
  const auto entry = reinterpret_cast<decltype(&ulpgate_module_entry)>(dlsym(module, "ulpgate_module_entry"));
  const ulpgate_module* table = entry == nullptr ? nullptr : entry();
  if (table == nullptr || table->abi_version != ULPGATE_ABI_VERSION || table->platform == nullptr)
    return false;
  const Platform* platform = find_platform(table->platform);
  return platform != nullptr && !platform->runs_in_process;
}

Objects module_and_libraries(void* module, const Libraries& linked) {
  Objects objects{object_of(module)};
  for (const auto& [name, file] : linked) {
    if (void* library = find_loaded(name, namespace_of(module))) objects.push_back(object_of(library));
  }
  return objects;
}

// The imports for which the module or one of its libraries has a definition, and got somebody else's.
std::vector<Import> misbound_imports(void* module, const Libraries& linked) {
  const Objects all = objects_of_the_program();
  const Objects own = module_and_libraries(module, linked);
  std::vector<Import> misbound;
  for (const SharedObject object : own) {
    for (const Import& import : imports_of(object)) {
      const SharedObject used = object_at(*import.address, all);
      if (is_among(used, own) || !is_arithmetic(used) || is_preloaded(used)) continue;
      if (!import.is_function || is_among(object_at(dlsym(module, import.name), all), own))
        misbound.push_back(import);
    }
  }
  return misbound;
}

// The linker looks among a bundle's own libraries before the system's, for any module. So a module's
// libraries that have their names are loaded first, by their files, each after those that it needs.
std::vector<std::string> namesakes_of_bundled(const Libraries& linked) {
  std::multimap<std::size_t, std::string> by_count_of_needs;
  for (const auto& [name, file] : linked) {
    if (!file.empty() && std::filesystem::exists(installed("lib") / std::filesystem::path(name).filename()))
      by_count_of_needs.emplace(libraries_needed_by(file).size(), file);
  }
  std::vector<std::string> files;
  for (const auto& [count, file] : by_count_of_needs) files.push_back(file);
  return files;
}

// The linker preloads only into the program's namespace.
void bind_to_preloaded(const Objects& own, const Objects& all) {
  if (preloaded_libraries().empty()) return;
  for (const SharedObject object : own) {
    for (const Import& import : imports_of(object)) {
      void* first = dlsym(RTLD_DEFAULT, import.name);
      if (import.is_function && is_preloaded(object_at(first, all)) &&
          is_arithmetic(object_at(*import.address, all)))
        import.bind_to(first);
    }
  }
}

// A preloaded allocator or profiler is welcome to the functions of the C and C++ libraries.
bool takes_preloaded_arithmetic(void* module) {
  const Objects all = objects_of_the_program();
  void* runtime = find_loaded("libstdc++.so.6");
  return std::ranges::any_of(imports_of(object_of(module)), [&](const Import& import) {
    if (!is_preloaded(object_at(*import.address, all))) return false;
    const SharedObject usual = object_at(dlsym(runtime, import.name), all);
    return usual == nullptr || is_arithmetic(usual);
  });
}

// A program that calls libulpgate may load a SLEEF of its own later, as some builds of PyTorch do. The linker
// would give it the screen's in place of that, unless the screen's has another name, as it has in a wheel.
bool would_lend_its_sleef_to_a_caller(const std::filesystem::path& module) {
  static const std::filesystem::path screen = installed_backend("host") / "screen.so";
  if (module != screen || !own_file().filename().string().starts_with("libulpgate")) return false;
  static const bool has_usual_name =
      std::ranges::any_of(libraries_needed_by(screen),
                          [](const auto& library) { return library.first.starts_with("libsleef.so"); });
  return has_usual_name;
}

}  // namespace

void* Loader::load_tested(const std::filesystem::path& path) {
  first_objects();
  const Libraries needed = libraries_needed_by(path);
  const Libraries linked = linked_libraries(needed);
  // A library that turns on flush-to-zero does so only for the first module that loads it.
  for (const auto& [name, file] : linked) {
    if (const auto found = environments_.find(file); found != environments_.end())
      std::fesetenv(&found->second);
  }
  void* module = place(std::filesystem::absolute(path), linked, has_gpu_runtime(needed));
  if (module == nullptr) return nullptr;
  std::fenv_t environment;
  std::fegetenv(&environment);
  for (const auto& [name, file] : linked) environments_.try_emplace(file, environment);

  const Objects own = module_and_libraries(module, linked);
  if (namespace_of(module) != LM_ID_BASE) bind_to_preloaded(own, objects());
  tested_objects_.insert(tested_objects_.end(), own.begin(), own.end());
  return module;
}

void* Loader::place(const std::filesystem::path& path, const Libraries& linked, bool has_gpu_runtime) {
  const bool has_clash = std::ranges::any_of(
      linked, [&](const auto& library) { return is_taken(library.first, library.second); });
  if (has_clash && !has_gpu_runtime) {
    // CUDA's runtime can be linked statically, and then only the module can say what it is for.
    void* module = load_apart(path, linked);
    if (module == nullptr || !is_for_a_gpu(module)) return module;
  }
  note_borrowed(linked);
  void* module = load_with_the_program(path, linked);
  if (module == nullptr) return nullptr;
  const std::vector<Import> misbound = misbound_imports(module, linked);
  // Binding them again would be too late for what the module's constructors have computed.
  if (!misbound.empty() && !is_for_a_gpu(module)) return load_apart(path, linked);
  for (const Import& import : misbound) {
    if (import.is_function) import.bind_to(dlsym(module, import.name));
  }
  with_the_program_.insert(linked.begin(), linked.end());
  return module;
}

void* Loader::load_with_the_program(const std::filesystem::path& path, const Libraries& linked) const {
  void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module != nullptr || emulator_ == nullptr) return module;
  module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) return nullptr;
  // The linker would now end the process at the first call of a function that is missing.
  for (const SharedObject object : module_and_libraries(module, linked)) {
    for (const Import& import : imports_of(object)) {
      if (!import.is_function || import.is_weak) continue;
      const std::string_view name = import.name;
      void* definition = dlsym(RTLD_DEFAULT, import.name);
      if (definition == nullptr) definition = dlsym(module, import.name);
      if (name.starts_with("hip") || name.starts_with("__hip")) {
        import.bind_to(definition != nullptr ? definition : emulator_->stand_in_for(import.name));
      } else if (definition == nullptr) {
        throw Unavailable(std::string(object->l_name) + ": undefined symbol: " + import.name, false);
      }
    }
  }
  return module;
}

void* Loader::load_apart(const std::filesystem::path& path, const Libraries& linked) {
  const auto fitting = std::ranges::find_if(namespaces_, [&](const Namespace& each) {
    return std::ranges::all_of(linked, [&](const auto& library) {
      const auto loaded = each.libraries.find(library.first);
      return loaded == each.libraries.end() || loaded->second == library.second;
    });
  });
  Lmid_t link_namespace = fitting == namespaces_.end() ? LM_ID_NEWLM : namespace_of(fitting->first_module);
  std::vector<std::string> files = namesakes_of_bundled(linked);
  files.push_back(path);
  void* loaded = nullptr;
  for (const std::string& file : files) {
    // Without RTLD_DEEPBIND, the libraries of a namespace's first member would come before a later one's.
    loaded = dlmopen(link_namespace, file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (loaded == nullptr) return nullptr;
    link_namespace = namespace_of(loaded);
  }
  if (fitting == namespaces_.end()) {
    namespaces_.push_back({loaded, linked});
  } else {
    fitting->libraries.insert(linked.begin(), linked.end());
  }
  return loaded;
}

// Even the same file is not shared: a kernel may change a library's state, such as MPFR's range of exponents.
bool Loader::is_taken(const std::string& name, const std::string& file) const {
  if (const auto ours = with_the_program_.find(name); ours != with_the_program_.end())
    return ours->second != file;
  // The screen is loaded after the modules under test.
  static const Libraries of_the_screen = libraries_needed_by(installed_backend("host") / "screen.so");
  return of_the_screen.contains(name) || find_loaded(name) != nullptr;
}

void Loader::note_borrowed(const Libraries& linked) {
  for (const auto& [name, file] : linked) {
    void* loaded = find_loaded(name);
    std::error_code missing;
    if (loaded != nullptr && !is_among(object_of(loaded), first_objects()) &&
        !std::filesystem::equivalent(object_of(loaded)->l_name, file, missing))
      borrowed_library_ = name;
  }
}

void* Loader::load_own(const std::filesystem::path& path) {
  const std::filesystem::path file = std::filesystem::absolute(path);
  if (would_lend_its_sleef_to_a_caller(file)) {
    // Only once, since a process can have few namespaces.
    static void* apart = nullptr;
    if (apart == nullptr) apart = dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW | RTLD_LOCAL);
    return apart;
  }
  void* module = load_with_the_program(file, {});
  if (preloaded_libraries().empty()) return module;
  if (module != nullptr && (is_for_a_gpu(module) || !takes_preloaded_arithmetic(module))) return module;
  // A preloaded library with the name of one of the module's own may also have kept it from loading.
  return dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW | RTLD_LOCAL);
}

std::vector<SharedObject> Loader::objects() const {
  Objects all = objects_of_the_program();
  for (const Namespace& each : namespaces_)
    std::ranges::copy(objects_beside(each.first_module), std::back_inserter(all));
  return all;
}

void keep_preloaded_math_from_the_program() {
  if (preloaded_libraries().empty()) return;
  const Objects& all = first_objects();
  void* libm = find_loaded(LIBM_SO);
  for (const SharedObject object : all) {
    // The system's libm is itself under test, and is left as a program would find it.
    if (is_preloaded(object) || (object != all.front() && !has_file(object)) || object == object_of(libm))
      continue;
    for (const Import& import : imports_of(object)) {
      void* definition = dlsym(libm, import.name);
      if (import.is_function && object_at(definition, all) == object_of(libm) &&
          is_preloaded(object_at(dlsym(RTLD_DEFAULT, import.name), all)))
        import.bind_to(definition);
    }
  }
}

}  // namespace ulpgate::harness
