// What the dynamic linker has loaded into this process, and what it has bound each name to.
#pragma once

#include <dlfcn.h>
#include <link.h>

#include <span>
#include <string>
#include <vector>

namespace ulpgate::harness {

// The program, a module or a library.
using SharedObject = const link_map*;

SharedObject object_of(void* handle);
Lmid_t namespace_of(void* handle);
// The handle of a library that is loaded already, or null.
void* find_loaded(const std::string& name, Lmid_t link_namespace = LM_ID_BASE);
// All that is loaded in the handle's namespace, in the order of loading.
std::vector<SharedObject> objects_beside(void* handle);
// The same for the program's namespace, with the program first.
std::vector<SharedObject> objects_of_the_program();
// Null for a null address.
SharedObject object_at(const void* address, std::span<const SharedObject> objects);
// The program itself and the kernel's vDSO have none.
bool has_file(SharedObject object);

// A place where an object keeps the address that the dynamic linker found for a name.
struct Import {
  const char* name;
  void** address;
  // If not, it is a variable of which the linker keeps one copy for a whole namespace, as it does for the
  // statics of GCC's inline functions. Other variables are not listed.
  bool is_function;
  bool is_weak;  // the object loads, and runs, without a definition

  // Throws std::system_error.
  void bind_to(void* definition) const;
};

std::vector<Import> imports_of(SharedObject object);

}  // namespace ulpgate::harness
