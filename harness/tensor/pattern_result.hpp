// The result of a case whose output must follow a pattern, bit for bit, judged on the device.
#pragma once

#include "budgets/budget.hpp"
#include "harness/case.hpp"
#include "harness/tensor/guarded.hpp"

namespace ulpgate::harness::tensor {

reports::CaseResult result_of_pattern(const Case& subject, const budgets::Budget& budget,
                                      const Guarded& output, const screen::Pattern& right);

}  // namespace ulpgate::harness::tensor
