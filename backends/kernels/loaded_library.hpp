// A library that is loaded at run time, so that a backend still works on a machine that lacks it.
#pragma once

#include <dlfcn.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <stdexcept>
#include <string>

#include "backends/abi/module.hpp"

namespace ulpgate::kernels {

struct LibraryError : std::runtime_error {
  LibraryError(ulpgate_status answer, const std::string& why) : std::runtime_error(why), status(answer) {}
  ulpgate_status status;
};

class LoadedLibrary {
 public:
  explicit LoadedLibrary(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ != nullptr) return;
    why_not_loaded_ = dlerror();
    // The loader names the file that it did not find. If that is another one, which this library needs, or
    // if it has any other complaint, then the library is installed and broken.
    is_absent_ = why_not_loaded_ == file + ": cannot open shared object file: " + std::strerror(ENOENT);
    if (!is_absent_) why_not_loaded_ = file + " is installed, but does not load: " + why_not_loaded_;
  }

  bool has(const char* name) const { return handle_ != nullptr && dlsym(handle_, name) != nullptr; }

  // Throws LibraryError: the case is unsupported if the machine lacks the library, and an error if it is
  // broken.
  template <class Function>
  Function* find(const char* name) const {
    if (handle_ == nullptr)
      throw LibraryError(is_absent_ ? ULPGATE_UNSUPPORTED : ULPGATE_FAULT, why_not_loaded_);
    void* symbol = dlsym(handle_, name);
    if (symbol == nullptr) throw LibraryError(ULPGATE_FAULT, dlerror());
    return reinterpret_cast<Function*>(symbol);
  }

  // For a library that this one opens as it needs it, from its own folder or from the search path. Throws
  // LibraryError if that would fail.
  void require_part(const std::string& file) const {
    std::array<char, PATH_MAX> folder{};
    dlinfo(handle_, RTLD_DI_ORIGIN, folder.data());
    for (const std::string& path : {file, folder.data() + ("/" + file)}) {
      if (dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return;
    }
    throw LibraryError(ULPGATE_FAULT, std::string("a part of the library does not load: ") + dlerror());
  }

 private:
  void* handle_;
  bool is_absent_ = false;
  std::string why_not_loaded_;
};

// A kernel from a function that throws LibraryError.
template <ulpgate_status (*run)(const ulpgate_call&, ulpgate_message*)>
ulpgate_status answering(const ulpgate_call* call, ulpgate_message* message) {
  try {
    return run(*call, message);
  } catch (const LibraryError& refusal) {
    return abi::answer(message, refusal.status, refusal.what());
  }
}

}  // namespace ulpgate::kernels

// A function of the file's `library()`, with the type that its header declares.
#define ULPGATE_LOADED(function) library().find<decltype(function)>(#function)
