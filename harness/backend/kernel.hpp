// A function under test, or one of the screen's, as the harness calls it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "backends/abi/ulpgate_abi.h"

namespace ulpgate::harness {

// Device memory that a kernel allocated for its results. The kernel gets it back when the last copy goes.
using OwnOutput = std::shared_ptr<void>;

struct KernelCall {
  std::span<const ulpgate_view> inputs;
  std::span<const ulpgate_view> outputs;
  std::span<const ulpgate_attribute> attributes;
  // If this is set, the kernel may keep a copy of it, and until it drops that nobody else writes the inputs.
  std::shared_ptr<void> input_memory{};
  // A pointwise kernel may leave its output alone, and set this to another array of that type and length.
  // Array libraries work that way, and it spares them a copy.
  OwnOutput own_output{};
};

class Kernel {
 public:
  // Several threads may call `run` at once. It throws Refusal if it cannot do as it is asked.
  explicit Kernel(std::function<void(KernelCall&)> run) : run_(std::move(run)) {}

  // Returns null if the results are in `outputs`.
  OwnOutput operator()(std::span<const ulpgate_view> inputs, std::span<const ulpgate_view> outputs,
                       std::span<const ulpgate_attribute> attributes = {},
                       std::shared_ptr<void> input_memory = {}) const {
    KernelCall call{inputs, outputs, attributes, std::move(input_memory)};
    run_(call);
    return std::move(call.own_output);
  }

 private:
  std::function<void(KernelCall&)> run_;
};

}  // namespace ulpgate::harness
