// Loads the modules of one backend so that each calls the libraries that it was linked with.
//
// Plain dlopen does not promise that, in two ways. It takes a library that is loaded already for any other
// of the same name, so a user's libsleef, the screen's and another backend's would be one. And it looks for
// a function in the program's libraries first, so glibc's sinf would win over the user's.
//
// A host module to which either would happen is loaded in a link namespace of the backend's own, where it
// has fresh copies of all its libraries. Other modules stay with the program, since a process can have only a
// few namespaces, and a GPU's memory belongs to one copy of its runtime. As in any program, a preloaded
// library comes before those that a module under test was linked with.
#pragma once

#include <cfenv>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "emulator/control.hpp"
#include "harness/backend/libraries.hpp"
#include "harness/backend/shared_object.hpp"

namespace ulpgate::harness {

class Loader {
 public:
  // With the emulator, a module may call functions of HIP's that it lacks. Only such a call is then a fault.
  explicit Loader(const emulator::Control* emulator = nullptr) : emulator_(emulator) {}

  // These return a handle as dlopen does, and leave the floating-point environment as loading made it.
  // With the emulator they also throw Unavailable.
  void* load_tested(const std::filesystem::path& path);
  // For ulpgate's own modules, which take no arithmetic from a preloaded library.
  void* load_own(const std::filesystem::path& path);

  // All that is loaded in the program's namespace, and then in this backend's.
  std::vector<SharedObject> objects() const;
  // The modules under test, and the libraries that they were linked with.
  const std::vector<SharedObject>& tested_objects() const { return tested_objects_; }
  // The name of a library for which a GPU's module had to take another backend's file, if there is one.
  const std::string& borrowed_library() const { return borrowed_library_; }

 private:
  struct Namespace {
    void* first_module;
    Libraries libraries;
  };

  void* place(const std::filesystem::path& path, const Libraries& linked, bool has_gpu_runtime);
  void* load_with_the_program(const std::filesystem::path& path, const Libraries& linked) const;
  void* load_apart(const std::filesystem::path& path, const Libraries& linked);
  bool is_taken(const std::string& name, const std::string& file) const;
  void note_borrowed(const Libraries& linked);

  const emulator::Control* emulator_;
  Libraries with_the_program_;  // what this backend has loaded in the program's namespace
  std::vector<Namespace> namespaces_;
  std::map<std::string, std::fenv_t> environments_;  // as each library left it, by its file
  std::vector<SharedObject> tested_objects_;
  std::string borrowed_library_;
};

// Binds the program and its libraries to the system's libm where a preloaded library has the same functions.
// That library is under test, and the references must not rest on it.
void keep_preloaded_math_from_the_program();

}  // namespace ulpgate::harness
