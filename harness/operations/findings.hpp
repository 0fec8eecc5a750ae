// Adds up what an operation's calls came to, and makes the case's result of that.
#pragma once

#include <map>

#include "harness/operations/comparison.hpp"
#include "harness/operations/strength.hpp"
#include "harness/tensor/result_builder.hpp"

namespace ulpgate::harness::operations {

// Of one shape, or of the one call that `judge` is given.
struct ShapeFindings {
  // `call` says which shape and data it was.
  void add(const CallComparison& comparison, const Problem& problem, const Shape& output_shape,
           const std::string& call);

  budgets::Region region;
  std::int64_t terms = 0;
  Tally tally;
  tensor::TensorResultBuilder builder;  // but for the tally
  Strength strength;
  int lower_precision = 0;
};

reports::CaseResult conclude_operation(const std::string& id, const Problem& problem,
                                       const budgets::Budget& budget, std::span<const ShapeFindings> shapes);

}  // namespace ulpgate::harness::operations
