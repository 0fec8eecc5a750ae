#include "references/norms.hpp"

#include <algorithm>

namespace ulpgate::references {
namespace {

// Enough bits to hold the sum of the squares exactly. A square has 106, and they may lie 4,196 binades apart.
mpfr_prec_t bits_for_sum_of_squares(const Question& question) {
  int lowest = 1024;
  int highest = -1075;
  for (const double each : question.arguments) {
    const Exact parts = exactly(each);
    if (!is_ordinary(parts)) continue;
    lowest = std::min(lowest, parts.exponent);
    highest = std::max(highest, parts.exponent);
  }
  return exact_bits + 4 + 2L * std::max(highest - lowest, 0);
}

// The sum is exact, so the root is the only rounding.
Truth root_of_sum_of_squares(const Question& question, int (*root)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  Big sum(bits_for_sum_of_squares(question), 0);
  Big square(exact_bits);
  for (const double each : question.arguments) {
    mpfr_set_d(square, each, MPFR_RNDN);
    mpfr_sqr(square, square, MPFR_RNDN);
    mpfr_add(sum, sum, square, MPFR_RNDN);
  }
  // As in C's hypot, one infinite argument decides the result, even if another is NaN.
  if (std::ranges::any_of(question.arguments, [](double each) { return magnitude(each) == inf; }))
    mpfr_set_inf(sum, 1);
  return truncated_result(root, sum);
}

}  // namespace

Truth vector_length(const Question& question) { return root_of_sum_of_squares(question, mpfr_sqrt); }

Truth reciprocal_vector_length(const Question& question) {
  return root_of_sum_of_squares(question, mpfr_rec_sqrt);
}

}  // namespace ulpgate::references
