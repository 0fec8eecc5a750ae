#include "harness/backend/shared_object.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <map>
#include <system_error>

namespace ulpgate::harness {

SharedObject object_of(void* handle) {
  link_map* object = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&object));
  return object;
}

Lmid_t namespace_of(void* handle) {
  Lmid_t link_namespace = LM_ID_BASE;
  dlinfo(handle, RTLD_DI_LMID, &link_namespace);
  return link_namespace;
}

void* find_loaded(const std::string& name, Lmid_t link_namespace) {
  return dlmopen(link_namespace, name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

std::vector<SharedObject> objects_beside(void* handle) {
  SharedObject object = object_of(handle);
  while (object->l_prev != nullptr) object = object->l_prev;
  std::vector<SharedObject> objects;
  for (; object != nullptr; object = object->l_next) objects.push_back(object);
  return objects;
}

std::vector<SharedObject> objects_of_the_program() { return objects_beside(dlopen(nullptr, RTLD_LAZY)); }

// dladdr would also search the object's symbols, which is slow for thousands of addresses.
SharedObject object_at(const void* address, std::span<const SharedObject> objects) {
  SharedObject nearest = nullptr;
  for (const SharedObject object : objects) {
    if (object->l_addr < reinterpret_cast<std::uintptr_t>(address) &&
        (nearest == nullptr || object->l_addr > nearest->l_addr))
      nearest = object;
  }
  return nearest;
}

bool has_file(SharedObject object) {
  return object != nullptr && std::strchr(object->l_name, '/') != nullptr;
}

void Import::bind_to(void* definition) const {
  const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  void* page = reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(address) & ~(page_size - 1));
  if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), std::string("cannot bind ") + name);
  *address = definition;
}

std::vector<Import> imports_of(SharedObject object) {
  std::map<Elf64_Sxword, std::uintptr_t> dynamic;
  for (const Elf64_Dyn* entry = object->l_ld; entry->d_tag != DT_NULL; ++entry)
    dynamic[entry->d_tag] = entry->d_un.d_val;
  // The linker has made these addresses absolute, unless their section is read-only.
  const auto table = [&](Elf64_Sxword tag) {
    return dynamic[tag] < object->l_addr ? dynamic[tag] + object->l_addr : dynamic[tag];
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(table(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(table(DT_STRTAB));

  std::vector<Import> imports;
  for (const auto& [start, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
    for (const Elf64_Rela& relocation :
         std::span(reinterpret_cast<const Elf64_Rela*>(table(start)), dynamic[size] / sizeof(Elf64_Rela))) {
      if (ELF64_R_SYM(relocation.r_info) == STN_UNDEF || relocation.r_addend != 0) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      const int type = ELF64_ST_TYPE(symbol.st_info);
      const bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE;
      if (is_function || (type == STT_OBJECT && ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE)) {
        imports.push_back({names + symbol.st_name,
                           reinterpret_cast<void**>(object->l_addr + relocation.r_offset), is_function,
                           ELF64_ST_BIND(symbol.st_info) == STB_WEAK});
      }
    }
  }
  return imports;
}

}  // namespace ulpgate::harness
