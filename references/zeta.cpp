// Hurwitz's zeta function, and the derivatives of log gamma, which are multiples of it.
#include "references/composed.hpp"
#include "references/estimate.hpp"
#include "references/stirling.hpp"

namespace ulpgate::references {
namespace {

// For a ratio of at most 1. The floor keeps the power inside MPFR's exponents, and under `lowest_scale`.
BigReal power(const BigReal& ratio, const BigReal& s) {
  if (mpfr_integer_p(s.get()) != 0 && s.exponent() < 16) return pow(ratio, s);
  return exp(std::max(s * log(ratio), BigReal(s.bits(), -3 * far_log)));
}
constexpr mpfr_exp_t lowest_scale = -40000;

// w^s zeta(s, w) by Euler and Maclaurin. The error is under the first term left out.
BigReal sum_asymptotically(const BigReal& s, const BigReal& w) {
  const BigReal one(s.bits(), 1);
  const BigReal inverse_square = one / (w * w);
  BigReal sum = w / (s - one) + one / 2;
  BigReal factor = s / w;
  BigReal rising = s;
  for (const BigReal& coefficient : bernoulli(s.bits()).for_zeta) {
    const BigReal term = coefficient * factor;
    if (is_negligible(term, sum.exponent())) return sum;
    sum += term;
    rising += one;
    factor *= rising;
    rising += one;
    factor *= rising * inverse_square;
  }
  throw WorkLimit();
}

// unit^s zeta(s, w), to be added to something of size 2^scale.
BigReal scaled_zeta(const BigReal& s, BigReal w, const BigReal& unit, mpfr_exp_t scale) {
  const double start = static_cast<double>(s.bits()) / 10 + 0.6 * s.rounded();
  const BigReal reach = 1 / (s - 1);
  BigReal sum(s.bits());
  for (Work work(s.bits());; work.step(), w = w + 1) {
    const BigReal term = power(unit / w, s);
    if (w.rounded() >= start) return sum + term * sum_asymptotically(s, w);
    sum += term;
    // An integral bounds what is left.
    if (is_negligible(term * w * reach, std::max(sum.exponent(), scale))) return sum;
  }
}

struct Leading {
  BigReal value;
  bool exact = false;
  bool far = false;
  mpfr_exp_t lost_bits = 0;
};

// n! / unit^s.
Leading leading_term(double n, const BigReal& s, const BigReal& unit) {
  const mpfr_prec_t bits = s.bits();
  const auto far = [&](double logarithm) {
    return Leading{(logarithm > 0 ? enormous(bits) : vanishing(bits)).value, false, true};
  };
  if (n > 256) {
    const BigReal log_weight = log_factorial(BigReal(bits, n));
    const BigReal logarithm = log_weight - s * log(unit);
    if (magnitude(logarithm.rounded()) > far_log) return far(logarithm.rounded());
    return {exp(logarithm), false, false, std::max<mpfr_exp_t>(log_weight.exponent() - 40, 0)};
  }
  const double rough_log = -s.rounded() * std::log(unit.rounded());
  if (magnitude(rough_log) > far_log) return far(rough_log);
  mpfr_clear_inexflag();
  const BigReal value = computed(bits, mpfr_fac_ui, static_cast<unsigned long>(n)) * pow(unit, -s);
  return {value, mpfr_inexflag_p() == 0};
}

// n! zeta(s, q), as the term nearest the pole times the sum of all terms relative to it. `odd` is said of s,
// which matters where q is negative.
Estimate weighted_zeta(double n, const BigReal& s, bool odd, double q) {
  const mpfr_prec_t bits = s.bits();
  const bool midway = q < 0 && is_integer(2 * q);
  const BigReal beyond = 1 - BigReal(bits, q);
  // Midway between two poles the negative terms mirror the first positive ones, and cancel or double them.
  const bool cancels = midway && odd;
  const double offset = q > 0 ? q : midway ? 0.5 : q - std::round(q);
  const BigReal nearest = cancels ? beyond : BigReal(bits, offset);
  const BigReal unit = abs(nearest);
  const Leading leading = leading_term(n, s, unit);
  const BigReal& factor = leading.value;
  const BigReal nearest_term(bits, odd && offset < 0 ? -1 : midway && !odd ? 2 : 1);
  if (leading.far) return {nearest_term * factor};

  const mpfr_exp_t scale = leading.exact ? lowest_scale : 0;
  const BigReal above = scaled_zeta(s, nearest + 1, unit, scale);
  Estimate sum{above};
  if (!cancels && q < offset) {
    const BigReal below = midway ? above : scaled_zeta(s, 1 - nearest, unit, scale);
    const BigReal absent = scaled_zeta(s, beyond, unit, scale);
    sum = odd ? sum_of({above, -below, absent}) : sum_of({above, below, -absent});
  }
  if (leading.exact) return Estimate{sum.value, sum.scale, nearest_term} * factor;
  return Estimate{sum.value + nearest_term, std::max<mpfr_exp_t>(sum.scale, 1) + leading.lost_bits} * factor;
}

// At q = 0, -1, -2 and so on. Only a zero says from which side an odd pole is met.
double zeta_at_pole(bool odd, double q) {
  if (!odd) return inf;
  return q == 0 ? 1 / q : not_a_number;
}

}  // namespace

Truth zeta(double s, double q) {
  if (!(s >= 1) || !(q > -inf) || (q < 0 && !is_integer(s))) return exactly(not_a_number);
  if (q <= 0 && is_integer(q)) return exactly(zeta_at_pole(is_odd(s), q));
  if (s == 1) return exactly(q == inf ? not_a_number : inf);
  if (q == inf) return exactly(0);
  if (s == inf) return exactly(q < 1 ? inf : static_cast<double>(q == 1));
  return decide([&](mpfr_prec_t bits) { return weighted_zeta(0, BigReal(bits, s), is_odd(s), q); });
}

Truth digamma(double x) {
  if (x == 0) return exactly(-1 / x);
  if (!is_finite(x) || (x < 0 && is_integer(x))) return exactly(x == inf ? inf : not_a_number);
  return decide([&](mpfr_prec_t bits) -> Estimate {
    const BigReal z(bits, x);
    if (x >= 1) return {digamma_of(z), 3};
    if (x < -0.5) {
      const double offset = x - std::round(x);
      const BigReal cosine = sin_of_pi_times(BigReal(bits, 0.5 - magnitude(offset)));
      Estimate sum = sum_of({digamma_of(1 - z), -pi(bits) * cosine / sin_of_pi_times(BigReal(bits, offset))});
      sum.scale = std::max<mpfr_exp_t>(sum.scale, 3);
      return sum;
    }
    const BigReal regular = z.exponent() < -bits ? -computed(bits, mpfr_const_euler) : digamma_of(z + 1);
    if (magnitude(exactly(x).head) == 1) return {regular, 0, -1 / z};
    return sum_of({regular, -1 / z});
  });
}

Truth polygamma(double n, double x) {
  if (n < 0 || !is_integer(n) || !(x > -inf)) return exactly(not_a_number);
  if (n == 0) return digamma(x);
  const double sign = is_odd(n) ? 1 : -1;
  if (x == inf) return exactly(sign * 0);
  if (x <= 0 && is_integer(x)) return exactly(sign * zeta_at_pole(!is_odd(n), x));
  return decide([&](mpfr_prec_t bits) {
    return weighted_zeta(n, BigReal(bits, n) + 1, !is_odd(n), x) * BigReal(bits, sign);
  });
}

}  // namespace ulpgate::references
