// Linked into every module: exports what its source files registered, and how it was built.
#include "backends/abi/module.hpp"

#include <deque>
#include <string>
#include <vector>

#include "build_facts.hpp"
#include "platform.hpp"

namespace ulpgate::abi {
namespace {

struct Registry {
  std::vector<void (*)()> actions;
  std::vector<ulpgate_kernel> kernels;
  std::deque<std::string> fact_values;
  std::vector<ulpgate_fact> facts;
  ulpgate_module module{};
};

Registry& registry() {
  static Registry instance;
  return instance;
}

ulpgate_status open(ulpgate_message* message) {
  if (const ulpgate_status status = platform::open(build_facts::architecture, message);
      status != ULPGATE_OK) {
    return status;
  }
  Registry& all = registry();
  // A backend that is loaded twice in one process is one library, with one registry.
  if (all.module.facts != nullptr) return ULPGATE_OK;
  add_fact("compiler", build_facts::compiler);
  add_fact("flags", build_facts::flags);
  add_fact("architecture", build_facts::architecture);
  for (const auto action : all.actions) action();
  all.module.facts = all.facts.data();
  all.module.fact_count = all.facts.size();
  return ULPGATE_OK;
}

}  // namespace

KernelRegistration::KernelRegistration(const char* name,
                                       ulpgate_status (*run)(const ulpgate_call*, ulpgate_message*)) {
  Registry& all = registry();
  all.kernels.push_back({name, run});
  all.module.kernels = all.kernels.data();
  all.module.kernel_count = all.kernels.size();
}

void add_fact(const char* key, const std::string& value) {
  registry().facts.push_back({key, registry().fact_values.emplace_back(value).c_str()});
}

void set_device(const ulpgate_device* device) { registry().module.device = device; }

OnOpen::OnOpen(void (*action)()) { registry().actions.push_back(action); }

}  // namespace ulpgate::abi

const ulpgate_module* ulpgate_module_entry() {
  ulpgate_module& module = ulpgate::abi::registry().module;
  module.abi_version = ULPGATE_ABI_VERSION;
  module.platform = ulpgate::platform::name;
  module.open = ulpgate::abi::open;
  return &module;
}
