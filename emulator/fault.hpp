// What ends a kernel or a call of the runtime.
#pragma once

#include <stdexcept>
#include <string>

namespace ulpgate::emulator {

// The code under test did something that it may not, or needs something that the emulator lacks.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline Fault lack_of(const std::string& what) { return Fault("the emulator lacks " + what); }

}  // namespace ulpgate::emulator
