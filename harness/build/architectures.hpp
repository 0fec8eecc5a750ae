// The GPUs that a build may be for, where the user names none. backends/architectures.cmake chooses among
// them.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::harness {

// Each is spelled as sm_90 or gfx90a is. All are empty for the host.
std::vector<std::string> machine_architectures(const std::string& platform);
std::vector<std::string> installed_architectures(const std::string& platform);

// The screen must run where the kernels do. If the installed one may not, another is built with them.
bool installed_screen_serves(const std::string& platform, const std::vector<std::string>& architectures);

}  // namespace ulpgate::harness
