// Continued fractions, evaluated forwards without a division at each step.
#pragma once

#include <utility>

#include "references/estimate.hpp"

namespace ulpgate::references {

// A function of 1 / (first + a(1) / (b(1) + a(2) / (b(2) + ...))). `terms(k)` gives a(k) and b(k), for k in
// order. `read(numerator, denominator)` gives the function at a convergent; it has converged when several
// more steps leave that unchanged.
template <class Number, class Terms, class Read>
BigReal continued_fraction(const Number& first, const Number& one, const Terms& terms, const Read& read) {
  constexpr long cost = 8;
  std::array<Number, 2> numerators{one, Number{BigReal(one.bits())}};
  std::array<Number, 2> denominators{first, one};
  BigReal earlier = read(one, first);
  Work work(one.bits());
  for (long k = 1, next_reading = 4;; ++k, work.step(cost)) {
    const auto [a, b] = terms(k);
    const long last = (k + 1) % 2;
    for (std::array<Number, 2>* pair : {&numerators, &denominators}) {
      (*pair)[k % 2] *= a;
      (*pair)[k % 2] += b * (*pair)[last];
    }
    if (k != next_reading) continue;
    next_reading += 4 + k / 32 * 2;  // a slow fraction gains little in a few steps
    const BigReal value = read(numerators[k % 2], denominators[k % 2]);
    if (is_negligible(value - earlier, value.exponent())) return value;
    earlier = value;
  }
}

}  // namespace ulpgate::references
