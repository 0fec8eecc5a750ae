// Judges the rows of a complex function, as `run` judges a kernel's outputs.
#pragma once

#include "harness/outputs/rows.hpp"
#include "harness/procedures/complex.hpp"

namespace ulpgate::harness {

// All the rows are held in memory.
constexpr std::size_t most_complex_rows = 1 << 21;

// Throws BadInput.
reports::CaseResult judge_complex_rows(const Complex& complex, const Case& subject,
                                       const budgets::Budget& budget, Rows& rows);

}  // namespace ulpgate::harness
