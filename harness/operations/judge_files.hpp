// Judges one call of an operation that was made elsewhere, from its arrays in .npy files.
#pragma once

#include "budgets/budget.hpp"
#include "harness/operations/operation.hpp"
#include "reports/report.hpp"

namespace ulpgate::harness::operations {

class StoredCall {
 public:
  // One file for each operand, and then one for the output. Throws BadInput.
  StoredCall(Problem problem, const std::vector<std::string>& paths);

  // Every entry of the budget that is not a known failure must declare an arithmetic.
  reports::CaseResult judge(const std::string& id, const budgets::Budget& budget) const;

 private:
  Problem problem_;
  Operands operands_;
  Array output_;
};

}  // namespace ulpgate::harness::operations
