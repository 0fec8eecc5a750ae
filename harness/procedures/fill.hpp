// Kernels that take no array and fill one. A constant comes as the attribute "value", a seed as "seed".
#pragma once

#include <cstdint>
#include <vector>

#include "harness/procedure.hpp"

namespace ulpgate::harness {

struct FillElement {
  ulpgate_type type;
  std::size_t size;
};

class Fill : public Procedure {
 public:
  void check_arguments(const Case& subject, const std::vector<std::string>& arguments) const override;
};

// Every element must hold the constant's bits. A length past 2^24 is tried only at full effort. A single
// length, of elements of up to 8 bytes, is judged on the device.
class ConstantFill : public Fill {
 public:
  ConstantFill(FillElement element, std::vector<std::size_t> lengths)
      : element_(element), lengths_(std::move(lengths)) {}

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 private:
  FillElement element_;
  std::vector<std::size_t> lengths_;
};

// Uniform over [0, 1) for f32, and over all values for i8.
class RandomFill : public Fill {
 public:
  explicit RandomFill(FillElement element) : element_(element) {}

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 private:
  FillElement element_;
};

}  // namespace ulpgate::harness
