// Finds the nearest output that a limit forbids.
#pragma once

#include <optional>

#include "budgets/budget.hpp"
#include "harness/case.hpp"

namespace ulpgate::harness {

// For a pointwise case with a real result. None where the input has no limit, or no ordinary truth. Under a
// known failure, the output is past its ceiling too.
std::optional<Bits> just_past_limit(const Case& subject, const budgets::Budget& budget, const Point& point);

}  // namespace ulpgate::harness
