// A problem's arrays on the device, and the call of its kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "harness/tensor/guarded.hpp"
#include "harness/tensor/operands.hpp"

namespace ulpgate::harness::tensor {

class DeviceOperands {
 public:
  // What the device has of an input.
  struct Uploaded {
    ScaledIntegers grid;
    double peak = 1;  // no finite element is larger
    Bits digest = 0;
  };

  // Throws Refusal, here and below.
  DeviceOperands(const Backend& backend, const Kernel& kernel, Type type, const Problem& problem);

  // Sends the inputs that changed, and runs the kernel on poisoned outputs. Returns the broken guards.
  std::uint64_t run(Operands& operands);
  std::uint64_t broken_input_guards() const;
  void download(void* words, std::int64_t begin, std::int64_t end) const;

  const Uploaded& lead() const { return sent_lead_; }
  const Uploaded& other() const { return sent_other_; }

 private:
  Uploaded send(const Operands::OperandData& side, const Loops& places, std::int64_t start,
                const Guarded& to) const;

  const Backend& backend_;
  const Kernel& kernel_;
  Type type_;
  const Problem& problem_;
  Guarded lead_;
  std::optional<Guarded> other_;
  Guarded output_;
  std::vector<std::byte> small_output_;  // a copy of it, if it is small
  Uploaded sent_lead_;
  Uploaded sent_other_;
};

}  // namespace ulpgate::harness::tensor
