#include "harness/backend/installation.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

namespace ulpgate::harness {
namespace {

std::filesystem::path find_own_file() noexcept {
  Dl_info unused;
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  // The dynamic linker names each library, and Linux names the program.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const char* name = *object->l_name != 0 ? object->l_name : reinterpret_cast<char*>(getauxval(AT_EXECFN));
  std::error_code gone;
  return std::filesystem::canonical(name, gone);
}

// The name may be relative, so it is resolved as the file is loaded, before anything can change folder.
const std::filesystem::path file_as_loaded = find_own_file();

}  // namespace

const std::filesystem::path& own_file() { return file_as_loaded; }

}  // namespace ulpgate::harness
