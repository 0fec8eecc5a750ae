#include "references/composed.hpp"
#include "references/estimate.hpp"
#include "references/stirling.hpp"

namespace ulpgate::references {

Truth lgamma(double x) {
  if (is_nan(x)) return exactly(x);
  if (!is_finite(x) || (x <= 0 && is_integer(x))) return exactly(inf);
  if (x == 1 || x == 2) return exactly(0);
  return decide([&](mpfr_prec_t bits) {
    const BigReal size(bits, magnitude(x));
    const BigReal factorial = log_factorial(size);
    const auto logarithm = [&] {
      if (x > 0) return -log(size);
      return log(pi(bits) / sin_of_pi_times(BigReal(bits, magnitude(x - std::round(x)))));
    };
    Estimate sum = sum_of({x > 0 ? factorial : -factorial, logarithm()});
    sum.scale = std::max<mpfr_exp_t>(sum.scale, 8);  // both terms vanish at 1, and their errors do not
    return sum;
  });
}

Truth inexact_gamma(double x) {
  constexpr double far = 2000;  // 2000! is past e^far_log
  if (x > far) return overflowing(1);
  const double nearest = std::round(x);
  return decide([&](mpfr_prec_t bits) -> Estimate {
    const BigReal sign(bits, (x < nearest) == is_odd(nearest) ? 1 : -1);
    if (x < -far) return vanishing(bits) * sign;
    const BigReal factorial = exp(log_factorial(BigReal(bits, magnitude(x))));
    if (x > 0) return {factorial / BigReal(bits, x)};
    return {pi(bits) / (sin_of_pi_times(BigReal(bits, magnitude(x - nearest))) * factorial) * sign};
  });
}

}  // namespace ulpgate::references
