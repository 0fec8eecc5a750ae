// The C++ side of a module: its source files register kernels and facts, and module.cpp exports them.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>

#include "backends/abi/ulpgate_abi.h"

namespace ulpgate::abi {

// One row of the module's table of kernels.
struct KernelRegistration {
  KernelRegistration(const char* name, ulpgate_status (*run)(const ulpgate_call*, ulpgate_message*));
};

void add_fact(const char* key, const std::string& value);
void set_device(const ulpgate_device* device);

// Runs `action` when the module is opened on a usable device.
struct OnOpen {
  explicit OnOpen(void (*action)());
};

inline ulpgate_status answer(ulpgate_message* message, ulpgate_status status, const std::string& why) {
  std::snprintf(message->text, sizeof message->text, "%s", why.c_str());
  return status;
}

inline const ulpgate_attribute* find_attribute(const ulpgate_call& call, const char* name) {
  for (size_t i = 0; i < call.attribute_count; ++i) {
    if (std::strcmp(call.attributes[i].name, name) == 0) return &call.attributes[i];
  }
  return nullptr;
}

}  // namespace ulpgate::abi
