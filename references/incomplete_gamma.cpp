// The regularised incomplete gamma functions P and Q, and their derivatives by the shape a. All are multiples
// of the prefactor x^a e^-x / gamma(a + 1).
#include <functional>
#include <tuple>

#include "references/composed.hpp"
#include "references/continued_fraction.hpp"
#include "references/stirling.hpp"

namespace ulpgate::references {
namespace {

// A number and its derivative by a.
struct Dual {
  BigReal value;
  BigReal slope{value.bits()};

  mpfr_prec_t bits() const { return value.bits(); }
  void operator+=(const Dual& other) {
    value += other.value;
    slope += other.slope;
  }
  void operator*=(const Dual& other) {
    slope *= other.value;
    if (mpfr_zero_p(other.slope.get()) == 0) slope += value * other.slope;
    value *= other.value;
  }
  Dual operator*(const Dual& other) const {
    Dual product = *this;
    product *= other;
    return product;
  }
};

enum class Method : std::uint8_t { alternating_series, positive_series, lower_fraction, upper_fraction };

// The upper fraction is slow for small x. For small a the positive series would lose Q, which is of the size
// of a. Near x = a that series takes some sqrt(a) terms, and the lower fraction only cbrt(a) steps.
Method method_for(double a, double x) {
  if (x > a && x > 4) return Method::upper_fraction;
  if (a > 4096 && x > 0.875 * a) return Method::lower_fraction;
  return a < 1 ? Method::alternating_series : Method::positive_series;
}

BigReal log_prefactor(const BigReal& a, const BigReal& x) { return a * log(x) - x - log_factorial(a); }

// The sum over k >= 1 of (-x)^k / (k! (a + k)), and the derivative of a times that. For x <= 4.
Dual alternating_series(const BigReal& a, const BigReal& x) {
  Dual sum{BigReal(a.bits())};
  BigReal power(a.bits(), 1);
  Work work(a.bits());
  for (long k = 1; !is_negligible(power, 0); ++k, work.step()) {
    power = power * x / -k;
    const BigReal inverse = 1 / (a + k);
    const BigReal term = power * inverse;
    sum.value += term;
    sum.slope += term * inverse * k;
  }
  return sum;
}

// P over the prefactor: the sum of x^k / ((a + 1) ... (a + k)).
Dual positive_series(const BigReal& a, const BigReal& x, bool with_slope) {
  const BigReal one(a.bits(), 1);
  const BigReal slope_unit = -1 / x;
  Dual sum{one};
  BigReal term = one;
  BigReal divisor = a;
  BigReal ratios(a.bits());
  // What is left is up to sqrt(a) times the last term, and the slope weighs late terms more.
  const mpfr_exp_t margin = std::max<mpfr_exp_t>(a.exponent(), 0) / 2;
  for (Work work(a.bits()); !is_negligible(term, sum.value.exponent() - margin); work.step()) {
    divisor += one;
    const BigReal ratio = x / divisor;
    term *= ratio;
    sum.value += term;
    if (!with_slope) continue;
    ratios += ratio;
    sum.slope += term * ratios;
  }
  sum.slope *= slope_unit;
  return sum;
}

// The fraction G = 1 / (a - x + 1 + x / (a - x + 2 + 2x / ...)), where P is the prefactor times 1 + x G. For
// x <= a all its terms are positive.
BigReal lower_fraction(const BigReal& a, const BigReal& x) {
  const BigReal one(a.bits(), 1);
  BigReal numerator(a.bits());
  BigReal denominator = a - x + one;
  return continued_fraction(
      BigReal(denominator), one,
      [&](long /*k*/) {
        numerator += x;
        denominator += one;
        return std::tie(numerator, denominator);
      },
      std::divides<>());
}

// weight (1 + x G) + x dG/da, where the weight is the slope of the prefactor's logarithm.
BigReal lower_fraction_slope(const BigReal& a, const BigReal& x, const BigReal& weight) {
  const BigReal one(a.bits(), 1);
  Dual numerator{BigReal(a.bits())};
  Dual denominator{a - x + one, one};
  return continued_fraction(
      Dual(denominator), Dual{one},
      [&](long /*k*/) {
        numerator.value += x;
        denominator.value += one;
        return std::tie(numerator, denominator);
      },
      [&](const Dual& above, const Dual& below) {
        const BigReal value = above.value / below.value;
        return weight * (x * value + one) + x * (above.slope - value * below.slope) / below.value;
      });
}

// Legendre's fraction F, where Q is the prefactor times a F.
BigReal upper_fraction(const BigReal& a, const BigReal& x) {
  const BigReal gap = x - a;
  return continued_fraction(
      gap + 1, BigReal(a.bits(), 1), [&](long k) { return std::pair{(a - k) * k, gap + (2 * k + 1)}; },
      std::divides<>());
}

// weight F + a dF/da.
BigReal upper_fraction_slope(const BigReal& a, const BigReal& x, const BigReal& weight) {
  const BigReal one(a.bits(), 1);
  const BigReal gap = x - a;
  return continued_fraction(
      Dual{gap + 1, -one}, Dual{one},
      [&](long k) { return std::pair{Dual{(a - k) * k, one * k}, Dual{gap + (2 * k + 1), -one}}; },
      [&](const Dual& numerator, const Dual& denominator) {
        const BigReal value = numerator.value / denominator.value;
        return weight * value + a * (numerator.slope - value * denominator.slope) / denominator.value;
      });
}

Estimate lower_probability(double shape, double argument, mpfr_prec_t bits) {
  const BigReal a(bits, shape);
  const BigReal x(bits, argument);
  const Method method = method_for(shape, argument);
  if (method == Method::alternating_series) {
    Estimate logarithm = sum_of({a * log(x), -log_factorial(a), log1p(a * alternating_series(a, x).value)});
    logarithm.scale = std::max(logarithm.scale, a.exponent());
    return probability_from_log(logarithm);
  }
  const BigReal logarithm = log_prefactor(a, x);
  const bool upper = method == Method::upper_fraction;
  if (is_vanishing(logarithm, shape)) return upper ? complement(vanishing(bits)) : vanishing(bits);
  if (upper) return complement({exp(logarithm) * a * upper_fraction(a, x)});
  if (method == Method::lower_fraction) return {exp(logarithm) * (x * lower_fraction(a, x) + 1)};
  return {exp(logarithm) * positive_series(a, x, false).value};
}

// -dP/da over the prefactor. It is positive.
Estimate descent(double shape, double argument, mpfr_prec_t bits) {
  const BigReal a(bits, shape);
  const BigReal x(bits, argument);
  const BigReal log_slope = log(x) - digamma_of(a + 1);  // of the prefactor
  const Method method = method_for(shape, argument);
  if (method == Method::upper_fraction) return {upper_fraction_slope(a, x, a * log_slope + 1)};
  if (method == Method::lower_fraction) return {-lower_fraction_slope(a, x, log_slope)};
  if (method == Method::positive_series) {
    const Dual sum = positive_series(a, x, true);
    return sum_of({-log_slope * sum.value, -sum.slope});
  }
  const Dual sum = alternating_series(a, x);
  return sum_of({-log_slope * (a * sum.value + 1), -sum.slope}) * exp(x);
}

bool is_undefined(double a, double x) {
  return is_nan(a) || is_nan(x) || a < 0 || x < 0 || (a == inf && x == inf);
}
bool is_interior(double a, double x) { return a >= 0 && a < inf && x > 0 && x < inf; }

Truth gamma_probability(double a, double x, bool upper) {
  if (is_undefined(a, x)) return exactly(not_a_number);
  if (x == 0 || a == inf) return exactly(upper ? 1 : 0);
  if (a == 0 || x == inf) return exactly(upper ? 0 : 1);
  return decide([&](mpfr_prec_t bits) {
    const Estimate lower = lower_probability(a, x, bits);
    return upper ? complement(lower) : lower;
  });
}

}  // namespace

Truth igamma(double a, double x) { return gamma_probability(a, x, false); }
Truth igammac(double a, double x) { return gamma_probability(a, x, true); }

Truth igamma_der_a(double a, double x) {
  if (!is_interior(a, x)) return exactly(is_undefined(a, x) ? not_a_number : -0.0);
  return decide([&](mpfr_prec_t bits) {
    const BigReal logarithm = log_prefactor(BigReal(bits, a), BigReal(bits, x));
    if (is_vanishing(logarithm, a)) return vanishing(bits) * BigReal(bits, -1);
    return descent(a, x, bits) * -exp(logarithm);
  });
}

Truth gamma_sample_der_alpha(double a, double x) {
  if (is_undefined(a, x)) return exactly(not_a_number);
  if (x == 0 || a == inf) return exactly(0);
  if (a == 0 || x == inf) return exactly(inf);
  return decide(
      [&](mpfr_prec_t bits) { return descent(a, x, bits) * (BigReal(bits, x) / BigReal(bits, a)); });
}

bool igamma_is_out_of_reach(double a, double x) {
  return a > largest_shape && is_interior(a, x) &&
         !is_vanishing(log_prefactor(BigReal(first_bits, a), BigReal(first_bits, x)), a);
}

bool gamma_sample_is_out_of_reach(double a, double x) {
  return a > largest_shape && is_interior(a, x) && x > a / 2 && x / 2 < a;
}

}  // namespace ulpgate::references
