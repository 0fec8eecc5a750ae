// A function of complex numbers. Each part of a result is judged, and the input has the worse verdict.
#pragma once

#include "harness/procedure.hpp"
#include "references/complex.hpp"

namespace ulpgate::harness {

class Complex : public Procedure {
 public:
  explicit Complex(const references::ComplexFunction& function) : function_(function) {}

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 private:
  const references::ComplexFunction& function_;
};

}  // namespace ulpgate::harness
