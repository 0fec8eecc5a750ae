// Writes a formula in another way, which has the same value but is easier to bound.
#pragma once

#include <optional>

#include "references/formula/builder.hpp"
#include "references/formula/definitions.hpp"

namespace ulpgate::references::formula {

// Bounds cannot show that exp(x) / (1 + exp(x)) is just under 1 at 1e30: the numerator and the denominator
// are each only known to be huge. So the largest exponential is taken out of every sum, where it can cancel
// exactly, and the formula becomes
//
//     x > 0 ? 1 / (exp(-x) + 1) : 1 / (1 + exp(x)) * exp(x)
//
// For the screen, powers too high for f64 are treated likewise, and 1.1 * x becomes 11 * x / 10, whose exact
// ties the screen can recognise.
//
// The new form has no value where the argument of an exponential is not finite, so it only ever serves as a
// second attempt. The answer is its root, or none if it would be the same or would take too many cases.
std::optional<int> restate(Builder& builder, int root, FormulaUse purpose);

}  // namespace ulpgate::references::formula
