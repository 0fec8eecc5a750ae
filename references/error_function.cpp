#include <boost/math/special_functions/erf.hpp>

#include "references/composed.hpp"
#include "references/continued_fraction.hpp"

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

// erf(x) over its derivative, by a series of positive terms.
BigReal erf_over_slope(const BigReal& x) {
  const BigReal step = x * x * 2;
  BigReal term = x;
  BigReal sum = x;
  Work work(x.bits());
  // To the last bit, since erfc is taken from it.
  for (long k = 3; term.exponent() > sum.exponent() - x.bits(); k += 2, work.step()) {
    term = term * step / k;
    sum += term;
  }
  return sum;
}

// The same for erfc, by Legendre's fraction.
BigReal erfc_over_slope(const BigReal& x) {
  const BigReal half(x.bits(), 0.5);
  const BigReal first = x * x + half;
  return continued_fraction(
      first, BigReal(x.bits(), 1), [&](long k) { return std::pair{(half - k) * k, first + 2 * k}; },
      [&](const BigReal& numerator, const BigReal& denominator) {
        return half * x * numerator / denominator;
      });
}

// For x >= 1.
Estimate erfc_of(const BigReal& x) {
  const BigReal slope = exp(-x * x) * 2 / sqrt(pi(x.bits()));
  return x.rounded() > 3 ? Estimate{slope * erfc_over_slope(x)} : complement({slope * erf_over_slope(x)});
}

// Solves erf(x) = target, or erfc(x) = target, by three terms of the inverse's Taylor series about `x`. Each
// step measures the error before it, so the start need not be trusted; a good one needs a single step.
BigReal refine_inverse(BigReal x, const BigReal& target, bool complementary) {
  const mpfr_prec_t bits = x.bits();
  for (int attempt = 0; attempt < 16; ++attempt) {
    const BigReal square = x * x;
    const BigReal inverse_slope = exp(square) * sqrt(pi(bits)) / 2;
    const BigReal step = complementary && x.rounded() > 4
                             ? erfc_over_slope(x) - target * inverse_slope
                             : (complementary ? 1 - target : target) * inverse_slope - erf_over_slope(x);
    x += step * (step * (x + step * (square * 4 + 1) / 3) + 1);
    // What is left, relative to x, is under 4 x^6 < 2^32 times the fourth power of the relative step.
    if (x.exponent() - step.exponent() > (bits - unsummed_bits + 36) / 4) return x;
  }
  throw WorkLimit();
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
  return decide([&](mpfr_prec_t bits) -> Estimate {
    const BigReal scale = sqrt(BigReal(bits, square_of_scale)) * BigReal(bits, sign);
    return {refine_inverse(BigReal(bits, start), BigReal(bits, target), in_tail) * scale};
  });
}

}  // namespace

Truth middling_erf(double x) {
  return decide([&](mpfr_prec_t bits) {
    return complement(erfc_of(BigReal(bits, magnitude(x)))) * BigReal(bits, x < 0 ? -1 : 1);
  });
}

Truth middling_erfc(double x) {
  return decide([&](mpfr_prec_t bits) -> Estimate {
    Estimate tail = erfc_of(BigReal(bits, magnitude(x)));
    if (x > 0) return tail;
    return {-tail.value, tail.scale, 2 - tail.base};
  });
}

Truth erfcx(double x) {
  if (!is_finite(x)) return exactly(x > 0 ? 0 : -x);
  if (x == 0) return exactly(1);
  if (magnitude(x) < negligible) return x < 0 ? just_over(1) : just_under(1);
  if (x < -100) return overflowing(1);
  if (x > 3 && x <= 16)
    return decide(
        [&](mpfr_prec_t bits) { return Estimate{erfc_over_slope(BigReal(bits, x)) * 2 / sqrt(pi(bits))}; });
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
  if (magnitude(x) >= 2) {
    return decide([&](mpfr_prec_t bits) {
      const Estimate tail =
          erfc_of(BigReal(bits, magnitude(argument)) / sqrt(BigReal(bits, 2))) * BigReal(bits, 0.5);
      return x < 0 ? tail : complement(tail);
    });
  }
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
