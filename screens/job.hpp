// Reads the Job from a call.
#pragma once

#include "backends/abi/module.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::screen {

inline const Job* find_job(const ulpgate_call& call) {
  const ulpgate_attribute* attribute = abi::find_attribute(call, job_attribute);
  return attribute != nullptr && attribute->count == sizeof(Job) ? static_cast<const Job*>(attribute->values)
                                                                 : nullptr;
}

inline ulpgate_status refuse_job(ulpgate_message* message) {
  return abi::answer(message, ULPGATE_FAULT,
                     "the backend's screen.so is from another release; remove it to use this release's own");
}

}  // namespace ulpgate::screen
