// The files of `ulpgate build --library`, and the standard functions that each of them defines.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::harness {

struct StandardFunction {
  std::string name;    // "ldexpf"
  std::string kernel;  // "elementwise/libm/ldexp/f32"
  std::string type;    // "f32(f32,i32)"
};

struct OwnLibrary {
  std::string file;            // an absolute path
  std::string archive_digest;  // empty for a shared library, whose digest is taken each time it is loaded
  std::vector<StandardFunction> functions;
};

// A function that several of the files define is the first one's, as it would be for a linker. None of their
// code is run. Throws BadInput.
std::vector<OwnLibrary> read_own_libraries(const std::vector<std::string>& files,
                                           const std::vector<StandardFunction>& standard_functions);

// A module asks for a shared library by its soname, which may lead to another file or to none. Throws
// BadInput if it does.
void require_that_module_loads(const std::vector<OwnLibrary>& libraries, const std::string& module);

}  // namespace ulpgate::harness
