// Kernels on more than 2^32 elements, which only the device writes and reads.
#pragma once

#include "harness/tensor/checks.hpp"

namespace ulpgate::harness::tensor {

class Past32Bits : public WholeTensor {
 public:
  // Tests give a shorter one.
  explicit Past32Bits(std::int64_t length = (std::int64_t{1} << 32) + 99) : length_(length) {}

  bool takes_much_memory(const Case& /*subject*/, const Request& request) const override {
    return request.effort == Effort::full;
  }
  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 protected:
  std::int64_t length() const { return length_; }

 private:
  virtual reports::CaseResult run_checks(const Backend& backend, const Case& subject, const Kernel& kernel,
                                         const budgets::Budget& budget) const = 0;
  virtual std::int64_t arrays() const = 0;

  std::int64_t length_;
};

// The sum of a matrix of zeros, sparse ones, and threes wherever the index needs 33 bits. It is exact in f32.
class SumPast32Bits : public Past32Bits {
 public:
  using Past32Bits::Past32Bits;

 private:
  reports::CaseResult run_checks(const Backend& backend, const Case& subject, const Kernel& kernel,
                                 const budgets::Budget& budget) const override;
  std::int64_t arrays() const override { return 1; }
};

// The absolute value of negative numbers that follow the index.
class AbsPast32Bits : public Past32Bits {
 public:
  using Past32Bits::Past32Bits;

 private:
  reports::CaseResult run_checks(const Backend& backend, const Case& subject, const Kernel& kernel,
                                 const budgets::Budget& budget) const override;
  std::int64_t arrays() const override { return 2; }
};

}  // namespace ulpgate::harness::tensor
