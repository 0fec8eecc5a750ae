// Finds the nearest output that a limit forbids.
#pragma once

#include <optional>

#include "budgets/budget.hpp"
#include "harness/case.hpp"

namespace ulpgate::harness {

// In each call. One would do, but some functions accept a second result, as a*b+c does when it rounds twice.
constexpr int outputs_past_limit = 4;

// None where there is no limit, or no ordinary truth. Under a known failure, the output is past its ceiling
// too.
std::optional<Bits> just_past_limit(const Rule& rule, Format format, const Exact& truth, double x,
                                    Rounding rounding = Rounding::nearest);

// For a pointwise case with a real result.
std::optional<Bits> just_past_limit(const Case& subject, const budgets::Budget& budget, const Point& point);

}  // namespace ulpgate::harness
