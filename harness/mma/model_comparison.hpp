// Holds a tensor-core instruction to its model, bit for bit.
#pragma once

#include "harness/tensor/checks.hpp"
#include "references/tensor_core.hpp"

namespace ulpgate::harness::mma {

class ModelComparison : public tensor::WholeTensor {
 public:
  // Type::f32 stands for TF32.
  ModelComparison(references::Instruction instruction, Type factors)
      : instruction_(instruction), factors_(factors) {}

  // With the model of the backend's GPU.
  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

  reports::CaseResult run_against(const references::TensorCore& core, const Backend& backend,
                                  const Case& subject, const Kernel& kernel, const Request& request) const;

 private:
  references::Instruction instruction_;
  Type factors_;
};

}  // namespace ulpgate::harness::mma
