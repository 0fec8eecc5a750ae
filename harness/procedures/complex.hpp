// A function of complex numbers. Each part of a result is judged, and the input has the worse verdict.
#pragma once

#include "harness/backend/evaluate.hpp"
#include "harness/compare/digests.hpp"
#include "harness/procedure.hpp"
#include "references/complex.hpp"

namespace ulpgate::harness {

struct ComplexInputs {
  std::vector<Point> points;
  std::vector<references::ComplexTruth> truths;
};

struct JudgedComplexOutputs {
  reports::CaseResult result;
  std::optional<std::size_t> worst_failure;  // the place among the inputs of the first that is listed
};

class Complex : public Procedure {
 public:
  explicit Complex(const references::ComplexFunction& function) : function_(function) {}

  const references::ComplexFunction& function() const { return function_; }

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

  ComplexInputs with_truths(const Case& subject, std::vector<Point> points) const;
  // The parts of each result are consecutive outputs.
  JudgedComplexOutputs judge_outputs(const Case& subject, const budgets::Budget& budget,
                                     const ComplexInputs& inputs, const Outputs& outputs,
                                     Digests digests) const;

 private:
  const references::ComplexFunction& function_;
};

// Null unless the case is of a complex function.
inline const Complex* as_complex(const Case& subject) {
  return dynamic_cast<const Complex*>(subject.procedure.get());
}

// `type` is c64 or c128. Throws BadInput for any other, and for an unknown function.
Case complex_case(std::string id, std::string_view function_name, std::string_view type);

}  // namespace ulpgate::harness
