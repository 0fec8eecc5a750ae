// A kernel of a test's own, written as a module's would be.
#pragma once

#include "harness/backend/backend.hpp"

namespace ulpgate::harness {

inline Kernel plain_kernel(const ulpgate_kernel& entry) {
  return Kernel([run = entry.run](const KernelCall& call) {
    const ulpgate_call arguments{call.inputs.data(),  call.inputs.size(),     call.outputs.data(),
                                 call.outputs.size(), call.attributes.data(), call.attributes.size()};
    ulpgate_message message{};
    if (const ulpgate_status status = run(&arguments, &message); status != ULPGATE_OK)
      throw Refusal(message.text, status);
  });
}

}  // namespace ulpgate::harness
