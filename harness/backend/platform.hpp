// What the harness knows of a platform before it loads any module. Each says this of itself, in
// backends/platforms/NAME/platform.json.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate::harness {

struct DeviceFacts {
  std::int64_t memory = 0;  // in bytes; 0 if it is not known
  double speed = 0;         // roughly how many f64 results of a function such as exp it computes in a second
  int lanes = 0;            // how many of a kernel's threads run in step; a processor's core has one
  int capability = 0;       // of an NVIDIA GPU, such as 90 for sm_90

  // Takes those that are among the facts.
  DeviceFacts updated_with(const std::map<std::string, std::string>& facts) const;
};

struct Platform {
  std::string name;
  // Its kernels are ordinary code of the process that loads them, and call that process's libraries.
  bool runs_in_process = false;
  DeviceFacts usual_device;  // where its platform module does not say otherwise

  // The rest is for a platform with devices of its own.
  std::vector<std::string> runtime_libraries;  // without ".so"; a process may hold only one copy of each
  std::string device_variable;                 // of the environment: it lists the devices that may be used
  std::vector<std::string> hiding_variables;   // any of these can hide them all
  std::vector<std::string> device_files;       // globs, in /dev
  std::string pci_vendor;
  std::vector<std::string> pci_classes;  // globs
};

// All of them, built or not, in the order in which they are tried: the one that runs in the process is last.
const std::vector<Platform>& platforms();
std::vector<std::string> platform_names();
// Null if there is none.
const Platform* find_platform(std::string_view name);
// False for a name that is no platform's, such as a folder's.
bool runs_in_process(std::string_view name);

}  // namespace ulpgate::harness
