#include "references/composed.hpp"
#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

// The power series. Its terms are all of one sign, and past k = |x| each is under a quarter of the one
// before.
void sum_power_series(mpfr_ptr sum, double x, unsigned long order) {
  const mpfr_prec_t bits = mpfr_get_prec(sum);
  Big half(bits, x);
  mpfr_div_2ui(half, half, 1, MPFR_RNDN);
  Big step(bits);
  mpfr_sqr(step, half, MPFR_RNDN);
  Big term(bits);
  mpfr_pow_ui(term, half, order, MPFR_RNDN);
  mpfr_set(sum, term, MPFR_RNDN);
  for (unsigned long k = 1;
       static_cast<double>(k) <= magnitude(x) || mpfr_get_exp(sum) - mpfr_get_exp(term) < bits; ++k) {
    mpfr_mul(term, term, step, MPFR_RNDN);
    mpfr_div_ui(term, term, k * (k + order), MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
}

Truth modified_bessel(double x, unsigned order) {
  const double sign = order == 1 && is_negative(x) ? -1 : 1;
  if (!is_finite(x)) return exactly(sign * magnitude(x));
  if (x == 0) return exactly(order == 0 ? 1 : x);
  if (magnitude(x) > 720) return overflowing(sign);  // past 2^1032
  if (x * x < negligible) {
    Exact leading = just_over(order == 0 ? 1 : x);
    leading.exponent -= static_cast<int>(order);
    return leading;
  }
  return settle([&](mpfr_ptr value) {
    sum_power_series(value, x, order);
    return true;
  });
}

// Hankel's series for e^-x I(x). Its terms fall to about e^-2x, which is also the size of what it omits.
BigReal sum_asymptotic_series(const BigReal& x, long order) {
  const BigReal step = 1 / (x * 8);
  BigReal term(x.bits(), 1);
  BigReal sum = term;
  Work work(x.bits());
  for (long k = 1; !is_negligible(term, 0); ++k, work.step()) {
    term = term * step * ((2 * k - 1) * (2 * k - 1) - 4 * order * order) / k;
    sum += term;
  }
  return sum / sqrt(pi(x.bits()) * x * 2);
}

Truth scaled_bessel(double x, unsigned order) {
  const double sign = order == 1 && is_negative(x) ? -1 : 1;
  if (!is_finite(x)) return exactly(is_nan(x) ? x : sign * 0);
  if (x == 0) return exactly(order == 0 ? 1 : x);
  if (magnitude(x) < negligible) {
    Exact leading = just_under(order == 0 ? 1 : x);
    leading.exponent -= static_cast<int>(order);
    return leading;
  }
  return decide([&](mpfr_prec_t bits) -> Estimate {
    const BigReal size(bits, magnitude(x));
    if (magnitude(x) > 0.3 * static_cast<double>(bits))
      return {sum_asymptotic_series(size, order) * BigReal(bits, sign)};
    BigReal sum(bits);
    sum_power_series(sum.get(), x, order);
    return {sum * exp(-size)};
  });
}

}  // namespace

Truth bessel_i0(double x) { return modified_bessel(x, 0); }
Truth bessel_i1(double x) { return modified_bessel(x, 1); }
Truth bessel_i0e(double x) { return scaled_bessel(x, 0); }
Truth bessel_i1e(double x) { return scaled_bessel(x, 1); }

}  // namespace ulpgate::references
