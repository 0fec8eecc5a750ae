// The regularised incomplete beta function I(a, b, x), which is also 1 - I(b, a, 1 - x).
#include "references/composed.hpp"
#include "references/continued_fraction.hpp"
#include "references/stirling.hpp"

namespace ulpgate::references {
namespace {

// One shape with its share of the unit interval: a with x, or b with 1 - x.
struct ShapeAndShare {
  BigReal shape;
  BigReal share;
  BigReal log_share;
};

std::pair<ShapeAndShare, ShapeAndShare> sides_of(double a, double b, double argument, mpfr_prec_t bits) {
  const BigReal x(bits, argument);
  return {{BigReal(bits, a), x, log(x)}, {BigReal(bits, b), 1 - x, log1p(-x)}};
}

// Of x^a (1 - x)^b / B(a, b). Where that is not vanishing, no term is far larger than the smaller shape.
BigReal log_prefactor(const ShapeAndShare& one, const ShapeAndShare& other) {
  const auto& [small, large] = std::minmax(one.shape, other.shape);
  return one.shape * one.log_share + other.shape * other.log_share + log_rising(large, small) -
         log_factorial(small) + log(small);
}

// For a < 1, where I may be within a of 1. Here b x < 2 and x < 2/3, so little cancels.
Estimate by_series(const ShapeAndShare& near, const BigReal& b) {
  const BigReal& a = near.shape;
  BigReal sum(a.bits());
  BigReal power(a.bits(), 1);
  Work work(a.bits());
  for (long k = 1; !is_negligible(power, 0); ++k, work.step()) {
    power *= (k - b) * near.share / k;
    sum += power / (a + k);
  }
  Estimate logarithm = sum_of({a * near.log_share, log_rising(b, a), -log_factorial(a), log1p(a * sum)});
  logarithm.scale = std::max(logarithm.scale, a.exponent());
  return probability_from_log(logarithm);
}

// I over the prefactor. This is the usual fraction taken two steps at a time, since single steps cancel
// where a is large.
BigReal fraction(const ShapeAndShare& near, const ShapeAndShare& far) {
  const BigReal& a = near.shape;
  const BigReal& b = far.shape;
  const BigReal& x = near.share;
  const BigReal total = a + b;
  const BigReal gap = a * far.share - b * x + 1;
  const BigReal stride = far.share + 1;
  BigReal inverse = 1 / (a + 1);  // of a + 2k - 1
  BigReal shifted = a;            // a + k - 1
  return continued_fraction(
      a * gap * inverse, BigReal(a.bits(), 1),
      [&](long k) {
        const BigReal step = x * inverse;
        const BigReal common = (b - k) * step * k;
        const BigReal numerator = shifted * (total + (k - 1)) * common * step;
        shifted = a + k;
        inverse = 1 / (a + (2 * k + 1));
        return std::pair{numerator, common + shifted * (gap + stride * k) * inverse + k};
      },
      std::divides<>());
}

Estimate tail(const ShapeAndShare& near, const ShapeAndShare& far) {
  if (near.shape.rounded() < 1) return by_series(near, far.shape);
  const BigReal logarithm = log_prefactor(near, far);
  if (is_vanishing(logarithm, std::min(near.shape, far.shape).rounded())) return vanishing(logarithm.bits());
  return {exp(logarithm) * fraction(near, far)};
}

// With a small whole shape I is a finite sum. It may then be a short binary fraction, which no precision
// would tell from its neighbours; so this answers if no operation of that sum rounds.
Truth if_exact(double a, double b, double argument) {
  constexpr mpfr_prec_t bits = 383;
  constexpr double most_terms = 128;
  const auto is_short = [](double shape) { return is_integer(shape) && shape <= most_terms; };
  if (!is_short(a) && !is_short(b)) return std::nullopt;
  const bool mirrored = !is_short(b);
  const BigReal shape(bits, mirrored ? b : a);
  const BigReal x(bits, argument);
  mpfr_clear_inexflag();
  const BigReal share = mirrored ? 1 - x : x;
  BigReal term(bits, 1);
  BigReal sum = term;
  for (long k = 1; k < static_cast<long>(mirrored ? a : b) && mpfr_inexflag_p() == 0; ++k) {
    term = term * (shape + (k - 1)) * (1 - share) / k;
    sum += term;
  }
  if (mpfr_inexflag_p() != 0) return std::nullopt;
  sum *= pow(share, shape);
  if (mpfr_inexflag_p() != 0) return std::nullopt;
  BigReal result(exact_bits);
  const int ternary = mirrored ? mpfr_ui_sub(result.get(), 1, sum.get(), MPFR_RNDZ)
                               : mpfr_set(result.get(), sum.get(), MPFR_RNDZ);
  return from_truncated(result.get(), ternary);
}

// For tiny shapes I(a, b, 1/2) is b / (a + b) times 1 + pi^2 a (b - a) / 12 + ... Where that quotient is a
// short binary fraction, no precision within the work limit would show the second term.
Truth if_beside_quotient(double a, double b, double x) {
  if (x != 0.5 || std::max(a, b) >= negligible) return std::nullopt;
  BigReal quotient(exact_bits);
  const BigReal total = BigReal(BigReal::most_bits, a) + BigReal(exact_bits, b);
  if (mpfr_d_div(quotient.get(), b, total.get(), MPFR_RNDZ) != 0) return std::nullopt;
  if (b < a) mpfr_nextbelow(quotient.get());
  return from_truncated(quotient.get(), 1);
}

}  // namespace

Truth betainc(double a, double b, double x) {
  const bool in_domain = a >= 0 && b >= 0 && x >= 0 && x <= 1;
  if (!in_domain) return exactly(not_a_number);
  if (x == 0 || x == 1) return exactly(magnitude(x));
  const bool all_at_zero = a == 0 || b == inf;
  const bool all_at_one = b == 0 || a == inf;
  if (all_at_zero && all_at_one) return exactly(not_a_number);
  if (all_at_zero || all_at_one) return exactly(all_at_zero ? 1 : 0);
  if (a == b && x == 0.5) return exactly(0.5);
  if (const Truth exact = if_exact(a, b, x)) return exact;
  if (const Truth beside = if_beside_quotient(a, b, x)) return beside;
  return decide([&](mpfr_prec_t bits) {
    const auto [lower, upper] = sides_of(a, b, x, bits);
    // Both expansions converge fast on the near side of (a + 1) / (a + b + 2).
    if (lower.share * (upper.shape + 1) < upper.share * (lower.shape + 1)) return tail(lower, upper);
    return complement(tail(upper, lower));
  });
}

bool betainc_is_out_of_reach(double a, double b, double x) {
  const auto [small, large] = std::minmax(a, b);
  const bool is_interior = a > 0 && b > 0 && x > 0 && x < 1 && large < inf;
  if (!is_interior || large <= largest_shape || (a == b && x == 0.5)) return false;
  const auto [lower, upper] = sides_of(a, b, x, first_bits);
  return !is_vanishing(log_prefactor(lower, upper), small);
}

}  // namespace ulpgate::references
