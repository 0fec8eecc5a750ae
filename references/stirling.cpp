#include "references/stirling.hpp"

#include <mutex>

#include "references/estimate.hpp"

namespace ulpgate::references {
namespace {

// Through the tangent numbers, whose recurrence adds only positive terms.
Bernoulli tabulate(mpfr_prec_t bits) {
  const long count = bits / 3;
  std::vector<BigReal> tangent(count, BigReal(bits, 1));
  for (long k = 1; k < count; ++k) tangent[k] = tangent[k - 1] * k;
  for (long k = 1; k < count; ++k) {
    for (long j = k; j < count; ++j) tangent[j] = tangent[j - 1] * (j - k) + tangent[j] * (j - k + 2);
  }
  Bernoulli table;
  BigReal power(bits, 1);
  BigReal odd_factorial(bits, 1);
  for (long k = 1; k <= count; ++k) {
    power = power * 4;
    const BigReal ratio = tangent[k - 1] / (power * (power - 1)) * (k % 2 == 1 ? 1 : -1);
    table.for_digamma.push_back(ratio);
    table.for_log_gamma.push_back(ratio / (2 * k - 1));
    table.for_zeta.push_back(ratio / odd_factorial);
    odd_factorial = odd_factorial * (2 * k * (2 * k + 1));
  }
  return table;
}

// How far z must move up for the series to reach full precision within the table.
long shift_for(const BigReal& z) {
  const long start = z.bits() / 6 + 2;
  return z.rounded() < static_cast<double>(start) ? start - static_cast<long>(z.rounded()) : 0;
}

// The error of either series is under its first term left out.
long terms_for(const BigReal& z) {
  const std::vector<BigReal>& coefficients = bernoulli(z.bits()).for_digamma;
  for (long k = 1; k < std::ssize(coefficients); ++k) {
    if (coefficients[k].exponent() - (2 * k + 2) * (z.exponent() - 1) < unsummed_bits / 2 - z.bits())
      return k;
  }
  throw WorkLimit();
}

// Under 2 to this power, log(h!) has a Taylor series that is shorter than the shift to Stirling's.
constexpr mpfr_exp_t taylor_exponent = -6;

struct FactorialConstants {
  BigReal log_root_two_pi;
  std::vector<BigReal> taylor;  // of log(h!) / h

  explicit FactorialConstants(mpfr_prec_t bits)
      : log_root_two_pi(log(pi(bits) * 2) / 2), taylor{-computed(bits, mpfr_const_euler)} {
    for (long k = 2; k < bits / -taylor_exponent + 4; ++k)
      taylor.push_back(computed(bits, mpfr_zeta_ui, k) / (k % 2 == 0 ? k : -k));
  }
};

// What `make(bits)` gives, made once for each precision.
template <class Table, class Make>
const Table& kept_for(mpfr_prec_t bits, const Make& make) {
  constexpr std::size_t slots = BigReal::most_bits / first_bits + 1;
  static std::array<std::once_flag, slots> once;
  static std::array<std::optional<Table>, slots> tables;
  const std::size_t slot = bits / first_bits;
  std::call_once(once.at(slot), [&] { tables.at(slot).emplace(make(bits)); });
  return tables.at(slot).value();
}

// The sum of coefficients[k] / w^2k, as far as either series needs it.
BigReal stirling_series(const std::vector<BigReal>& coefficients, const BigReal& w,
                        const BigReal& inverse_square) {
  BigReal series(w.bits());
  for (long k = terms_for(w) - 1; k >= 0; --k) {
    series *= inverse_square;
    series += coefficients[k];
  }
  return series;
}

}  // namespace

const Bernoulli& bernoulli(mpfr_prec_t bits) { return kept_for<Bernoulli>(bits, tabulate); }

BigReal log_rising(const BigReal& z, const BigReal& h) {
  const mpfr_prec_t bits = z.bits();
  const BigReal one(bits, 1);
  BigReal w = z;
  BigReal product = one;  // of z + k
  BigReal excess(bits);   // of the product of z + h + k over that
  for (long k = shift_for(z); k > 0; --k) {
    excess = excess * (w + h) + product * h;
    product *= w;
    w += one;
  }
  // Horner's rule for the series at u, and for its divided difference between u and v.
  const BigReal u = one / (w + h);
  const BigReal v = one / w;
  const BigReal u_squared = u * u;
  const BigReal v_squared = v * v;
  const std::vector<BigReal>& coefficients = bernoulli(bits).for_log_gamma;
  BigReal series(bits);
  BigReal slope(bits);
  for (long k = terms_for(w) - 1; k >= 0; --k) {
    slope = slope * v_squared + series;
    series = series * u_squared + coefficients[k];
  }
  return (w - one / 2) * log1p(h * v) + h * (log(w + h) - one - u * v * (series + v * (u + v) * slope)) -
         log1p(excess / product);
}

BigReal log_factorial(const BigReal& h) {
  const mpfr_prec_t bits = h.bits();
  const auto& constants = kept_for<FactorialConstants>(bits, [](auto at) { return FactorialConstants(at); });
  if (h.exponent() <= taylor_exponent) return h * power_series(constants.taylor, h);
  const BigReal one(bits, 1);
  BigReal w = h + one;
  BigReal product = one;
  for (long k = shift_for(w); k > 0; --k) {
    product *= w;
    w += one;
  }
  const BigReal v = one / w;
  return (w - one / 2) * log(w) - w + constants.log_root_two_pi +
         v * stirling_series(bernoulli(bits).for_log_gamma, w, v * v) - log(product);
}

BigReal digamma_of(const BigReal& z) {
  const mpfr_prec_t bits = z.bits();
  const BigReal one(bits, 1);
  BigReal w = z;
  BigReal numerator(bits);  // of the sum of 1 / (z + k)
  BigReal denominator = one;
  for (long k = shift_for(z); k > 0; --k) {
    numerator *= w;
    numerator += denominator;
    denominator *= w;
    w += one;
  }
  const BigReal v = one / w;
  const BigReal v_squared = v * v;
  const BigReal series = v_squared * stirling_series(bernoulli(bits).for_digamma, w, v_squared);
  return log(w) - v / 2 - series - numerator / denominator;
}

}  // namespace ulpgate::references
