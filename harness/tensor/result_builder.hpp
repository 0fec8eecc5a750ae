// Adds up a tensor case's trials.
#pragma once

#include <map>

#include "budgets/budget.hpp"
#include "harness/tensor/compare_outputs.hpp"
#include "harness/tensor/probes.hpp"

namespace ulpgate::harness::tensor {

// In a budget's range, x is the number of terms in one output. A tensor operation also has y, the number of
// elements of its first operand.
budgets::Region region_for(const budgets::Budget& budget, std::int64_t terms, std::int64_t elements = 0);
BudgetEntries terms_in(const budgets::Budget& budget, budgets::Region region);

struct TensorResultBuilder {
  std::map<budgets::Region, Tally> regions;
  std::uint64_t broken_guards = 0;
  std::uint64_t vacuous = 0;
  bool breaks_promise_to_repeat = false;
  bool transform_loses_bits = false;
  Bits exact_digest = 0;
  Bits rounded_digest = 0;
  Bits input_digest = 0;
  Probed probed;
  reports::Tensor tensor;
  double positions = 0;  // the weight of `tensor.covered`

  void merge(const TensorResultBuilder& other);

  reports::CaseResult conclude(const std::string& id, Type type, const budgets::Budget& budget) const;
};

}  // namespace ulpgate::harness::tensor
