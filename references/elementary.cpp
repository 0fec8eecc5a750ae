#include "references/composed.hpp"
#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

// sin(pi * x), where x has few enough bits to hold its own remainders. `zero` is the value at integers.
Truth sine_of_half_turns(const Big& x, double zero) {
  const mpfr_prec_t bits = mpfr_get_prec(x);
  Big fraction(bits);
  long whole = 0;
  mpfr_remquo(fraction, &whole, x, Big(bits, 1), MPFR_RNDN);
  if (mpfr_zero_p(fraction) != 0) return exactly(zero);
  if (whole % 2 != 0) mpfr_neg(fraction, fraction, MPFR_RNDN);
  // By Niven's theorem, no other binary fraction has a rational sine.
  if (mpfr_cmpabs(fraction, Big(bits, 0.5)) == 0) return exactly(mpfr_sgn(fraction));
  return settle([&](mpfr_ptr value) {
    mpfr_const_pi(value, MPFR_RNDN);
    mpfr_mul(value, value, fraction, MPFR_RNDN);
    mpfr_sin(value, value, MPFR_RNDN);
    return true;
  });
}

}  // namespace

Truth rcbrt(double x) {
  if (x == 0 || !is_finite(x)) return exactly(1 / x);
  const Exact parts = exactly(x);
  if (magnitude(parts.head) == 1 && parts.exponent % 3 == 0) return Exact{parts.head, 0, -parts.exponent / 3};
  return settle([&](mpfr_ptr value) {
    mpfr_cbrt(value, Big(exact_bits, x), MPFR_RNDN);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    return true;
  });
}

Truth sinpi(double x) {
  if (!is_finite(x)) return exactly(not_a_number);
  return sine_of_half_turns(Big(exact_bits, x), is_negative(x) ? -0.0 : 0.0);
}

Truth cospi(double x) {
  if (!is_finite(x)) return exactly(not_a_number);
  if (x == 0 || magnitude(x) >= 0x1p53) return exactly(1);
  if (x * x < negligible) return just_under(1);
  Big shifted(2 * exact_bits, x);
  mpfr_add_d(shifted, shifted, 0.5, MPFR_RNDN);
  return sine_of_half_turns(shifted, 0);
}

Truth sigmoid(double x) {
  if (is_nan(x)) return exactly(x);
  if (!is_finite(x) || x == 0) return exactly(x == 0 ? 0.5 : static_cast<double>(x > 0));
  if (magnitude(x) < negligible) return x > 0 ? just_over(0.5) : just_under(0.5);
  return decide([&](mpfr_prec_t bits) {
    const Estimate tail =
        magnitude(x) > far_log ? vanishing(bits) : Estimate{1 / (exp(BigReal(bits, magnitude(x))) + 1)};
    return x > 0 ? complement(tail) : tail;
  });
}

}  // namespace ulpgate::references
