// Looks for a wrong kernel, or a weaker arithmetic, that would have given a call's outputs.
#pragma once

#include "harness/operations/expectation.hpp"

namespace ulpgate::harness::operations {

// Each answers with a sentence, or with nothing. `failing_row` is a row of the output that broke its bound.

// A flaw in which terms it takes.
std::string explain_by_flaw(const Problem& problem, const Operands& operands, std::span<const double> outputs,
                            const budgets::Arithmetic& declared, std::int64_t failing_row);
// Another eps, or the least change to the declared arithmetic, under which the call would pass.
std::string explain_by_options(const Problem& problem, const Operands& operands,
                               std::span<const double> outputs, const budgets::Arithmetic& declared,
                               std::int64_t failing_row);

// The models of tensor cores that give the very bits of a matmul's outputs, on a sample of those. There is no
// answer if the call cannot tell: exact arithmetic would give nearly the same, or no model suits its types.
std::optional<std::vector<std::string_view>> tensor_cores_that_match(const Problem& problem,
                                                                     const Operands& operands,
                                                                     std::span<const double> outputs);

}  // namespace ulpgate::harness::operations
