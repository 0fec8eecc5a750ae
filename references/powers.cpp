// C23's powers, roots and logarithms, with the special cases of its Annex F.10.3 and F.10.4.
#include "references/composed.hpp"
#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

// Enough to hold 1 + x exactly.
mpfr_prec_t bits_of_one_plus(double x) { return 54 + std::abs(exactly(x).exponent); }

// A formula can pass any number for n. C's functions have no value there.
bool fits_an_int(double n) { return is_integer(n) && magnitude(n) <= 0x1p31; }

Truth power_minus_one(unsigned long base, double x) {
  if (x == 0 || !is_finite(x)) return exactly(x == -inf ? -1 : x);
  const double binades = x * std::log2(base);
  if (binades > 8000) return overflowing(1);
  if (binades < -120) return just_under(-1);
  // Only these powers are binary fractions. Each factor of 10 adds under three bits to one.
  if (is_integer(x) && (base == 2 || x > 0)) {
    Big power(base == 2 ? 2 : 3 * static_cast<mpfr_prec_t>(x));
    mpfr_ui_pow(power, base, Big(53, x), MPFR_RNDN);
    return truncated_result(mpfr_sub, power, Big(2, 1));
  }
  return settle([&](mpfr_ptr value) {
    mpfr_log_ui(value, base, MPFR_RNDN);
    mpfr_mul_d(value, value, x, MPFR_RNDN);
    mpfr_expm1(value, value, MPFR_RNDN);
    return true;
  });
}

Truth logarithm_of_one_plus(unsigned long base, double x) {
  if (x == 0) return exactly(x);
  // So near to 1 there is no power of the base, and MPFR's logarithm of the sum would be slow.
  if (magnitude(x) < 0.25) {
    return settle([&](mpfr_ptr value) {
      Big log_of_base(mpfr_get_prec(value));
      mpfr_log_ui(log_of_base, base, MPFR_RNDN);
      mpfr_log1p(value, Big(53, x), MPFR_RNDN);
      mpfr_div(value, value, log_of_base, MPFR_RNDN);
      return true;
    });
  }
  Big sum(bits_of_one_plus(x), x);
  mpfr_add_ui(sum, sum, 1, MPFR_RNDN);
  return truncated_result(base == 2 ? mpfr_log2 : mpfr_log10, sum);
}

}  // namespace

Truth exp2m1(double x) { return power_minus_one(2, x); }
Truth exp10m1(double x) { return power_minus_one(10, x); }
Truth log2p1(double x) { return logarithm_of_one_plus(2, x); }
Truth log10p1(double x) { return logarithm_of_one_plus(10, x); }

// Unlike pow, this is exp(y log x) everywhere. So it is NaN where that product is.
Truth powr(double x, double y) {
  const bool is_indeterminate = y == 0 ? x == 0 || x == inf : x == 1 && !is_finite(y);
  if (is_nan(x) || is_nan(y) || x < 0 || is_indeterminate) return exactly(not_a_number);
  return truncated_result(mpfr_pow, Big(53, magnitude(x)), Big(53, y));
}

Truth rootn(double x, double n) {
  if (!fits_an_int(n)) return std::nullopt;
  if (is_nan(x) || n == 0 || (x < 0 && !is_odd(n))) return exactly(not_a_number);
  const double sign = is_negative(x) && is_odd(n) ? -1 : 1;
  if (x == 0 || !is_finite(x)) return exactly(sign * (n > 0 ? magnitude(x) : 1 / magnitude(x)));
  if (n > 0) return truncated_result(mpfr_rootn_ui, Big(53, x), static_cast<unsigned long>(n));
  // A root and its reciprocal are both binary fractions only if they are powers of two.
  const Exact parts = exactly(x);
  if (magnitude(parts.head) == 1 && std::fmod(parts.exponent, n) == 0)
    return Exact{sign, 0, static_cast<int>(parts.exponent / n)};
  return settle([&](mpfr_ptr value) {
    mpfr_rootn_ui(value, Big(53, x), static_cast<unsigned long>(-n), MPFR_RNDN);
    mpfr_ui_div(value, 1, value, MPFR_RNDN);
    return true;
  });
}

Truth compoundn(double x, double n) {
  if (!fits_an_int(n)) return std::nullopt;
  if (x < -1) return exactly(not_a_number);
  Big sum(bits_of_one_plus(x), x);
  mpfr_add_ui(sum, sum, 1, MPFR_RNDN);
  return truncated_result(mpfr_pow, sum, Big(53, n));
}

}  // namespace ulpgate::references
