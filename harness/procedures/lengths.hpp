// One function on arrays of every short length, and on a large tensor: where a library's packet body meets
// its scalar tail.
#pragma once

#include "harness/backend/evaluate.hpp"
#include "harness/procedure.hpp"

namespace ulpgate::harness {

class Lengths : public Procedure {
 public:
  explicit Lengths(const Placement& placement = {}) : placement_(placement) {}

  // `eval` takes an array of one, and so the tail.
  bool repeats_an_input() const override { return false; }
  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override;

 private:
  Placement placement_;
};

}  // namespace ulpgate::harness
