// What Linux says of AMD's driver. HIP's own "driver version" is only that of its runtime.
#pragma once

#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace ulpgate::amd {

// Empty where the driver is not loaded. `module` is its folder in sysfs.
inline std::string kernel_driver(const std::string& module = "/sys/module/amdgpu") {
  if (access(module.c_str(), F_OK) != 0) return "";
  // AMD's own builds of the module state a version. The one that comes with Linux does not.
  if (std::string version; std::ifstream(module + "/version") >> version) return "amdgpu " + version;
  utsname system{};
  uname(&system);
  return std::string("amdgpu of Linux ") + system.release;
}

}  // namespace ulpgate::amd
