#include <boost/math/special_functions/erf.hpp>

#include "references/composed.hpp"

namespace ulpgate::references {
namespace {

void set_root_pi(mpfr_ptr value) {
  mpfr_const_pi(value, MPFR_RNDN);
  mpfr_sqrt(value, value, MPFR_RNDN);
}

void multiply_by_exp_of_square(mpfr_ptr value, mpfr_srcptr x) {
  Big factor(mpfr_get_prec(value));
  mpfr_sqr(factor, x, MPFR_RNDN);
  mpfr_exp(factor, factor, MPFR_RNDN);
  mpfr_mul(value, value, factor, MPFR_RNDN);
}

// The asymptotic series of erfcx. It alternates, so its error is under the first term left out.
bool sum_tail_series(mpfr_ptr value, double x) {
  const mpfr_prec_t bits = mpfr_get_prec(value);
  Big step(bits, x);
  mpfr_sqr(step, step, MPFR_RNDN);
  mpfr_d_div(step, -0.5, step, MPFR_RNDN);
  Big term(bits, 1);
  Big sum(bits, 1);
  for (long k = 1; mpfr_get_exp(term) > -bits; ++k) {
    if (static_cast<double>(k) > x * x) return false;  // the terms grow again
    mpfr_mul(term, term, step, MPFR_RNDN);
    mpfr_mul_si(term, term, 2 * k - 1, MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  set_root_pi(value);
  mpfr_mul_d(value, value, x, MPFR_RNDN);
  mpfr_div(value, sum, value, MPFR_RNDN);
  return true;
}

// Newton's method on erf(x) = target, or on erfc(x) = target, from the start in `x`. Each step measures the
// error before it, so the start need not be trusted.
bool refine_inverse(mpfr_ptr x, mpfr_srcptr target, bool complementary) {
  const mpfr_prec_t bits = mpfr_get_prec(x);
  Big step(bits);
  Big root_pi(bits);
  set_root_pi(root_pi);
  for (int attempt = 0; attempt < 16; ++attempt) {
    (complementary ? mpfr_erfc : mpfr_erf)(step, x, MPFR_RNDN);
    mpfr_sub(step, step, target, MPFR_RNDN);
    multiply_by_exp_of_square(step, x);
    mpfr_mul(step, step, root_pi, MPFR_RNDN);
    mpfr_mul_d(step, step, complementary ? 0.5 : -0.5, MPFR_RNDN);
    mpfr_add(x, x, step, MPFR_RNDN);
    // What is left, relative to x, is x^2 < 2^10 times the square of the relative step.
    if (mpfr_zero_p(step) != 0 || 2 * (mpfr_get_exp(x) - mpfr_get_exp(step)) >= bits - 8) return true;
  }
  return false;
}

// sqrt(square_of_scale) * erfinv(p), given also 1 - |p|. Whichever of the two is smaller is exact.
Truth inverse_erf(double p, double complement, unsigned square_of_scale) {
  if (is_nan(p) || complement < 0) return exactly(not_a_number);
  if (p == 0) return exactly(p);
  const double sign = p < 0 ? -1 : 1;
  if (complement == 0) return exactly(sign * inf);
  const bool in_tail = complement < 0.5;
  const double target = in_tail ? complement : magnitude(p);
  const double start = in_tail ? boost::math::erfc_inv(target) : boost::math::erf_inv(target);
  return settle([&](mpfr_ptr value) {
    mpfr_set_d(value, start, MPFR_RNDN);
    if (!refine_inverse(value, Big(exact_bits, target), in_tail)) return false;
    Big scale(mpfr_get_prec(value));
    mpfr_sqrt_ui(scale, square_of_scale, MPFR_RNDN);
    mpfr_mul(value, value, scale, MPFR_RNDN);
    mpfr_mul_d(value, value, sign, MPFR_RNDN);
    return true;
  });
}

}  // namespace

Truth erfcx(double x) {
  if (!is_finite(x)) return exactly(x > 0 ? 0 : -x);
  if (x == 0) return exactly(1);
  if (magnitude(x) < negligible) return x < 0 ? just_over(1) : just_under(1);
  if (x < -100) return overflowing(1);
  return settle([&](mpfr_ptr value) {
    if (x > 16 && sum_tail_series(value, x)) return true;
    const Big argument(exact_bits, x);
    mpfr_erfc(value, argument, MPFR_RNDN);
    multiply_by_exp_of_square(value, argument);
    return true;
  });
}

Truth normcdf(double x) {
  if (is_nan(x)) return exactly(x);
  if (!is_finite(x) || x == 0) return exactly(x == 0 ? 0.5 : static_cast<double>(x > 0));
  if (magnitude(x) < negligible) return x > 0 ? just_over(0.5) : just_under(0.5);
  if (x > 13) return just_under(1);
  // At -100 the value is already under 2^-7000, and no figure depends on how much less it is beyond.
  const double argument = std::max(x, -100.0);
  return settle([&](mpfr_ptr value) {
    mpfr_sqrt_ui(value, 2, MPFR_RNDN);
    mpfr_d_div(value, -argument, value, MPFR_RNDN);
    mpfr_erfc(value, value, MPFR_RNDN);
    mpfr_div_2ui(value, value, 1, MPFR_RNDN);
    return true;
  });
}

Truth erfinv(double p) { return inverse_erf(p, 1 - magnitude(p), 1); }
Truth erfcinv(double q) { return inverse_erf(1 - q, q < 1 ? q : 2 - q, 1); }
Truth normcdfinv(double p) { return inverse_erf(2 * p - 1, p < 0.5 ? 2 * p : 2 - 2 * p, 2); }

}  // namespace ulpgate::references
