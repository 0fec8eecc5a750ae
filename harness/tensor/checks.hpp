// The four checks of a reduction, contraction or convolution: exact, bounded, probed and repeated.
#pragma once

#include <functional>
#include <vector>

#include "harness/inputs/random.hpp"
#include "harness/procedure.hpp"
#include "harness/tensor/problem.hpp"

namespace ulpgate::harness::tensor {

class WholeTensor : public Procedure {
 public:
  void check_arguments(const Case& subject, const std::vector<std::string>& arguments) const override;
};

// A case's shapes. They are made when it runs, since some are seeded.
using Problems = std::function<std::vector<Problem>(Effort, Random&)>;

class FourChecks : public WholeTensor {
 public:
  explicit FourChecks(Problems problems) : problems_(std::move(problems)) {}

  bool takes_much_memory(const Case& subject, const Request& request) const override;
  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 private:
  Problems problems_;
};

}  // namespace ulpgate::harness::tensor
