#include "gate/case_toolchain.hpp"

#include <algorithm>
#include <sstream>

#include "harness/backend/libraries.hpp"
#include "suites/standard_names.hpp"

namespace ulpgate::gate {
namespace {

// A word that is no option may be an archive, an object, a header or a file of further flags.
bool may_bring_in_code(const std::string& flags) {
  std::istringstream words(flags);
  for (std::string word; words >> word;) {
    if (!word.starts_with('-') || word.starts_with("-l") || word.starts_with("-Wl,") ||
        word.starts_with("-Xlinker") || word.starts_with("--library") || word.starts_with("-include"))
      return true;
  }
  return false;
}

bool is_replaced(const std::string& function, const reports::BackendDescription& backend) {
  // The host's kernels call lgamma_r for lgamma.
  auto files = backend.functions.find(function + "_r");
  if (files == backend.functions.end()) files = backend.functions.find(function);
  // A function that comes from no shared library is part of the module. The compiler may have put it there,
  // but so may an archive.
  if (files == backend.functions.end()) return may_bring_in_code(backend.toolchain.flags);
  return !std::ranges::all_of(files->second, harness::is_system_runtime);
}

}  // namespace

budgets::Toolchain toolchain_for_case(const std::string& case_id,
                                      const reports::BackendDescription& backend) {
  budgets::Toolchain toolchain = backend.toolchain;
  const std::string function = suites::c_name_of(case_id);
  if (!function.empty() && is_replaced(function, backend)) toolchain.libraries.erase("glibc");
  return toolchain;
}

}  // namespace ulpgate::gate
