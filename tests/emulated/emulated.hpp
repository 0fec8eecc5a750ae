// For tests that need the emulator and HIP's modules, which a build may lack.
#pragma once

#include "emulator/control.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {

inline bool can_emulate() {
  return std::filesystem::exists(build_folder() / emulator::library_path) &&
         std::filesystem::exists(build_folder() / "backends/hip");
}

class Emulated : public Program {
 protected:
  void SetUp() override {
    if (!can_emulate()) GTEST_SKIP() << "this build lacks the emulator or HIP";
  }

  nlohmann::json json_in(const std::string& name) const {
    return nlohmann::json::parse(read_text(folder / name));
  }
};

}  // namespace ulpgate::tests
