// A pointwise kernel that takes its arrays for longer or shorter than they are.
#pragma once

#include <array>

#include "backends/kernels/pointwise.hpp"

namespace ulpgate::kernels {

template <class Operation, int extra>
ulpgate_status run_with_wrong_length(const ulpgate_call* call, ulpgate_message* message) {
  ulpgate_view output = *call->outputs;
  output.shape[0] += extra;
  std::array<ulpgate_view, 3> inputs{};
  for (std::size_t i = 0; i < call->input_count; ++i) {
    inputs.at(i) = call->inputs[i];
    inputs[i].shape[0] += extra;
  }
  const ulpgate_call changed{inputs.data(), call->input_count, &output, 1, nullptr, 0};
  return Pointwise<Operation>::run(&changed, message);
}

}  // namespace ulpgate::kernels
