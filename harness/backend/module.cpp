#include "harness/backend/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "harness/backend/libraries.hpp"
#include "harness/backend/shared_object.hpp"

namespace ulpgate::harness {

Module::Module(const std::filesystem::path& path, void* library) {
  // A library linked with -ffast-math turns on flush-to-zero as it loads. Its kernels get that, and nothing
  // else.
  std::fegetenv(&environment_);
  std::fesetenv(FE_DFL_ENV);
  // It does so only the first time, and the two backends of a diff may share a library.
  static std::map<void*, std::fenv_t> first_environments;
  environment_ = first_environments.try_emplace(library, environment_).first->second;
  if (library == nullptr) {
    const std::string why = dlerror();
    // When a library that it needs is missing, the machine lacks the platform's runtime.
    throw Unavailable(why, std::ranges::any_of(libraries_needed_by(path),
                                               [](const auto& needed) { return needed.second.empty(); }));
  }
  if (namespace_of(library) != LM_ID_BASE)
    use_locale_ = reinterpret_cast<decltype(use_locale_)>(dlsym(library, "uselocale"));
  const auto entry =
      reinterpret_cast<decltype(&ulpgate_module_entry)>(dlsym(library, "ulpgate_module_entry"));
  table_ = entry == nullptr ? nullptr : entry();
  if (table_ == nullptr) throw Unavailable(fmt::format("{} is not a ulpgate module", path.string()), false);
  if (table_->abi_version != ULPGATE_ABI_VERSION) {
    throw Unavailable(fmt::format("{} has ABI version {}, and this release reads {}", path.string(),
                                  table_->abi_version, static_cast<int>(ULPGATE_ABI_VERSION)),
                      false);
  }
  try {
    if (table_->open != nullptr) call(table_->open);
  } catch (const Refusal& refusal) {
    throw Unavailable(refusal.what(), refusal.status == ULPGATE_UNSUPPORTED);
  }
}

std::map<std::string, std::string> Module::facts() const {
  std::map<std::string, std::string> facts;
  for (const ulpgate_fact& fact : std::span(table_->facts, table_->fact_count)) facts[fact.key] = fact.value;
  return facts;
}

}  // namespace ulpgate::harness
